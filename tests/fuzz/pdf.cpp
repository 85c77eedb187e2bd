// PDF files: their pages' images, and the copy of their objects that gets a text layer.
#include "io/pdf/reader.hpp"

#include "file_checks.hpp"
#include "io/pdf/object_writer.hpp"

namespace gpuimg {
namespace {

// Every other page gets a layer.
void write_copy(PdfFile &pdf, const std::string &path) {
  PdfObjects objects({.path = path});
  const int64_t tree = objects.reserve();
  const std::unique_ptr<PdfCopy> copy = pdf.start_copy(objects, tree, objects.add("<<>>"));
  std::string kids;
  for (int64_t page = 0; page < pdf.page_count(); ++page) {
    kids += join(copy->add_page(page, page % 2 == 0 ? objects.add_stream("", {}) : 0), " 0 R ");
  }
  const PdfDocumentEntries document_entries = copy->add_document_entries();
  copy->losses();
  objects.put(tree, join("<</Type/Pages/Count ", pdf.page_count(), "/Kids[", kids, "]>>"));
  const int64_t catalog =
      objects.add(join("<</Type/Catalog/Pages ", tree, " 0 R", document_entries.catalog_entries, ">>"));
  objects.finish(join("/Root ", catalog, " 0 R", document_entries.trailer_entries));
  objects.commit();
}

void check_copy(const FileSource &source) {
  const std::string path = fuzz::scratch_path("copy.pdf");
  if (!fuzz::succeeds([&] { write_copy(*open_pdf(source, 0), path); })) {
    return;
  }
  const std::unique_ptr<FileSource> copy = fuzz::open_file(path);
  fuzz::require(copy && copy->count() == source.count(), "the copy has other pages");
  for (int64_t i = 0; i < source.count(); ++i) {
    if (Image page; fuzz::succeeds([&] { page = source.read(i); })) {
      fuzz::require(fuzz::are_same(copy->read(i).view(), page.view()), "the copy has other pixels");
    }
  }
}

}  // namespace
}  // namespace gpuimg

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  setenv("PATH", "/nonexistent", 1);  // pdftoppm is slow, and not ours to fuzz
  if (const std::string_view file = fuzz::as_text(data, size); fuzz::format_of(file) == "PDF") {
    if (const auto source = fuzz::check_file(file)) {
      gpuimg::check_copy(*source);
    }
  }
  return 0;
}
