#include <set>

#include "interface/module.hpp"
#include "io/pdf/module/byte_input.hpp"
#include "io/pdf/module/content.hpp"
#include "io/pdf/module/copy.hpp"

namespace gpuimg::pdf {
namespace {

#if QPDF_MAJOR_VERSION < 11
using InputOwner = PointerHolder<InputSource>;
#else
using InputOwner = std::shared_ptr<InputSource>;
#endif

// Not qpdf's walk, which has no bound on its depth.
void list_pages(ParsedFile &file, Page node, int64_t depth, std::set<QPDFObjGen> &seen) {
  check_nesting(depth, file.limits);
  for (const char *key : {"/MediaBox", "/CropBox", "/Rotate", "/Resources"}) {
    if (!entry(node.object, key).isNull()) {
      node.inherited.erase(key);
    }
  }
  Object kids = entry(node.object, "/Kids");
  if (!kids.isArray()) {
    file.limits.check_pages(std::ssize(file.pages) + 1);
    file.pages.push_back(node);
    return;
  }
  for (Object *shared : {&node.object, &kids}) {
    if (shared->isIndirect() && !seen.insert(shared->getObjGen()).second) {
      fail(GPUIMG_ERROR_FORMAT, "the PDF is damaged: its list of pages runs in a loop");
    }
  }
  for (const char *key : {"/MediaBox", "/CropBox", "/Rotate", "/Resources"}) {
    if (Object value = entry(node.object, key); !value.isNull()) {
      // An object of its own is copied once, however many pages inherit it.
      node.inherited[key] =
          value.isDictionary() && !value.isIndirect() ? file.qpdf.makeIndirectObject(value) : value;
    }
  }
  for (const Object &kid : items(kids)) {
    list_pages(file, {kid, node.inherited}, depth + 1, seen);
  }
}

class QpdfFile : public PdfFile {
 public:
  QpdfFile(PdfBytes bytes, const Limits &limits) : size_(bytes.size) {
    file_.limits = limits;
    file_.qpdf.setSuppressWarnings(true);
    file_.locked([&] {
      file_.qpdf.processInputSource(InputOwner(new ByteInput(std::move(bytes), file_.fault)));
      std::set<QPDFObjGen> seen;
      if (Object root = entry(file_.qpdf.getRoot(), "/Pages"); root.isDictionary()) {
        limits.check_pages(integer_of(entry(root, "/Count"), 0));
        list_pages(file_, {root}, 0, seen);
      }
    });
    if (file_.pages.empty()) {
      fail(GPUIMG_ERROR_FORMAT, "the PDF has no pages");
    }
  }

  [[nodiscard]] int64_t page_count() const override { return std::ssize(file_.pages); }

  PdfPage page(int64_t page) override {
    return file_.locked_result([&] { return examined(page).page; });
  }

  // Only the reading of the stored bytes takes turns.
  std::vector<uint8_t> image_data(int64_t page) override {
    PdfImage image;
    Packing packing;
    StreamData stored = file_.locked_result([&] {
      const ImageStream &found = examined(page).image.value();
      image = found.image;
      packing = found.packing;
      return read_stream(found.stream, false);
    });
    try {
      return unpack_image(std::move(stored.bytes), image, packing);
    } catch (...) {
      rethrow_with_status();
    }
  }

  std::unique_ptr<PdfCopy> start_copy(PdfTarget &target, int64_t tree, int64_t font) override {
    return make_copy(file_, target, tree, font);
  }

 private:
  const ExaminedPage &examined(int64_t page) {
    auto found = examined_.find(page);
    if (found == examined_.end()) {
      found = examined_.emplace(page, examine_page(file_.pages.at(page), file_.limits, size_)).first;
    }
    return found->second;
  }

  int64_t size_;
  ParsedFile file_;
  std::map<int64_t, ExaminedPage> examined_;
};

class QpdfBackend : public PdfBackend {
 public:
  std::shared_ptr<PdfFile> open(PdfBytes bytes, const Limits &limits) override {
    return std::make_shared<QpdfFile>(std::move(bytes), limits);
  }
};

}  // namespace
}  // namespace gpuimg::pdf

GPUIMG_DEFINE_MODULE(PdfBackend, gpuimg::pdf::QpdfBackend)
