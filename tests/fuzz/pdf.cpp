// PDF files: their pages' images and text, and each way of writing them again.
#include "io/pdf/reader.hpp"

#include "core/utf8.hpp"
#include "file_checks.hpp"
#include "io/pdf/object_writer.hpp"
#include "ocr/output/bare_photo.hpp"
#include "ocr/pdf/own_text.hpp"
#include "ocr/pdf/page_words.hpp"
#include "ocr/pdf/placed_text.hpp"

namespace gpuimg {
namespace {

// Every other page gets a layer in place of its old one.
std::string add_pages(PdfCopy &copy, int64_t count, PdfObjects &objects) {
  const int64_t font = objects.add("<</BaseFont(a string)>>");
  std::string kids;
  for (int64_t page = 0; page < count; ++page) {
    const PdfPageChange change{objects.add_stream("", {}), font, true};
    kids += join(copy.add_page(page, page % 2 == 0 ? change : PdfPageChange()), " 0 R ");
  }
  return kids;
}

int64_t write_copy(const FileSource &source, PdfObjects &objects) {
  const std::shared_ptr<PdfFile> pdf = open_pdf(source, 0);
  objects.encrypt(pdf->cipher());
  const int64_t tree = objects.reserve();
  const std::unique_ptr<PdfCopy> copy = pdf->start_copy(objects, tree);
  const std::string kids = add_pages(*copy, source.count(), objects);
  objects.finish_document(tree, kids, source.count(), copy->finish());
  return source.count();
}

int64_t write_update(const FileSource &source, PdfObjects &objects) {
  const std::shared_ptr<PdfFile> pdf = open_pdf(source, 0);
  const std::optional<PdfIndex> index = pdf->traits().index;
  if (!index) {
    return 0;
  }
  objects.update(source.open(0), *index);
  objects.encrypt(pdf->cipher());
  const std::unique_ptr<PdfCopy> copy = pdf->start_update(objects);
  add_pages(*copy, source.count(), objects);
  objects.finish(copy->finish().trailer);
  return 0;  // a damaged file may refer to the numbers that are new, and then look different
}

// Of the file with itself, so that all names collide.
int64_t write_merge(const FileSource &source, PdfObjects &objects) {
  const std::shared_ptr<PdfFile> pdf = open_pdf(source, 0);
  const int64_t tree = objects.reserve();
  const std::unique_ptr<PdfMerge> merge = pdf_backend().make_merge(objects, tree);
  std::string kids;
  std::string catalog;
  for (const int64_t first_page : {int64_t{0}, source.count()}) {
    const std::unique_ptr<PdfCopy> copy = pdf->start_merging(*merge, first_page, "title");
    kids += add_pages(*copy, source.count(), objects);
    catalog += copy->finish().catalog;
  }
  objects.finish_document(tree, kids, 2 * source.count(), {catalog + merge->finish(2 * source.count())});
  return 2 * source.count();
}

int64_t write_excerpt(const FileSource &source, PdfObjects &objects) {
  using Parts = PdfView::Parts;
  const std::shared_ptr<PdfFile> pdf = open_pdf(source, 0);
  const std::unique_ptr<PdfExcerpt> excerpt = pdf->start_excerpt(objects, objects.reserve());
  for (const Parts parts :
       {Parts::all, Parts::all_but_text, Parts::all_but_text_on_top, Parts::text, Parts::text_on_top}) {
    for (int64_t page = 0; page < source.count(); ++page) {
      fuzz::succeeds([&] { excerpt->add_view({page, parts, pdf->page(page).box}); });
    }
  }
  objects.finish(excerpt->finish());
  return 0;
}

// `write` gives the number of pages that should look like the source's.
void check_written(const FileSource &source, int64_t (*write)(const FileSource &, PdfObjects &)) {
  constexpr int64_t kMostPages = 64;  // as the fuzzers' limit
  const std::string path = fuzz::scratch_path("copy.pdf");
  int64_t count = 0;
  const bool is_written = fuzz::succeeds([&] {
    PdfObjects objects({.path = path});
    count = write(source, objects);
    objects.commit();
  });
  if (!is_written || count == 0 || count > kMostPages) {
    return;
  }
  const std::unique_ptr<FileSource> copy = fuzz::open_file(path);
  fuzz::require(copy && copy->count() == count, "the copy has other pages");
  for (int64_t i = 0; i < count; ++i) {
    if (Image page; fuzz::succeeds([&] { page = source.read(i % source.count()); })) {
      fuzz::require(fuzz::are_same(copy->read(i).view(), page.view()), "the copy has other pixels");
    }
  }
}

// The page's characters stand for pdftotext's text, with a line for each that starts further left.
void check_placed_text(const FileSource &source, int64_t page) {
  fuzz::succeeds([&] {
    const std::vector<PdfGlyph> glyphs = open_pdf(source, 0)->glyphs(page, false);
    std::u32string text;
    for (size_t i = 0; i < glyphs.size(); ++i) {
      text += i > 0 && glyphs[i].left < glyphs[i - 1].left ? U"\n" : U"";
      text += glyphs[i].character;
    }
    static_cast<void>(place_text(encode_utf8(text), glyphs, {}));
  });
}

void check_own_text(std::string_view xml) {
  fuzz::succeeds([&] {
    static_cast<void>(is_garbled(parse_plain_text({xml.begin(), xml.end()}).value_or("")));
    TextElement page = parse_own_text({xml.begin(), xml.end()}, 1);
    TextElement other = page;
    keep_words(page, [&](const TextElement &word) { return word.text.size() % 2 == 0; });
    fill_in_lines(page, other);
    insert_blocks(page, other);
    compose_blocks(page, !is_garbled(page));
    finish_page(page, {0, 0, 100, 100});
  });
}

void check_bare_photo(std::string_view file, StoredImage::Codec codec) {
  StoredImage image{.codec = codec, .bytes = {file.begin(), file.end()}};
  remove_metadata(image);
  fuzz::require(image.bytes.size() <= file.size(), "a photo grew");
}

}  // namespace
}  // namespace gpuimg

// What is no PDF stands for pdftotext's output, and for a photo to embed.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  using namespace gpuimg;
  setenv("PATH", "/nonexistent", 1);  // Poppler is slow, and not ours to fuzz
  const std::string_view file = fuzz::as_text(data, size);
  if (fuzz::format_of(file) != "PDF") {
    check_own_text(file);
    check_bare_photo(file, StoredImage::Codec::jpeg);
    check_bare_photo(file, StoredImage::Codec::jpeg2000);
  } else if (const auto source = fuzz::check_file(file)) {
    for (const auto write : {write_copy, write_update, write_merge, write_excerpt}) {
      check_written(*source, write);
    }
    check_placed_text(*source, 0);
  }
  return 0;
}
