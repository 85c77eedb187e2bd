#include <set>

#include "interface/module.hpp"
#include "io/pdf/module/byte_input.hpp"
#include "io/pdf/module/cipher.hpp"
#include "io/pdf/module/content.hpp"
#include "io/pdf/module/copy.hpp"
#include "io/pdf/module/excerpt.hpp"
#include "io/pdf/module/merged_copy.hpp"
#include "io/pdf/module/traits.hpp"
#include "io/pdf/module/visibility.hpp"

namespace gpuimg::pdf {
namespace {

#if QPDF_MAJOR_VERSION < 11
using InputOwner = PointerHolder<InputSource>;
#else
using InputOwner = std::shared_ptr<InputSource>;
#endif

// A damaged list of pages may name anything, even what a sound page needs. That is copied like other objects.
bool is_page(Object object) {
  return object.isIndirect() && object.isDictionary() &&
         (name_of(entry(object, "/Type")) == "/Page" ||
          (object.hasKey("/Contents") && !object.hasKey("/Subtype")));
}

// qpdf's own walk has no bound on its depth.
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
    if (is_page(node.object)) {
      file.page_ids.insert(node.object.getObjGen());
    }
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
  QpdfFile(PdfBytes bytes, const Limits &limits) {
    file_.bytes = bytes;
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
    return file_.locked_result([&] { return examined_.at(page).page; });
  }

  std::vector<PdfGlyph> glyphs(int64_t page, bool invisible) override {
    return file_.locked_result([&] {
      Survey survey = survey_page(file_, file_.pages.at(page), true);
      judge_page(survey);
      return take_glyphs(survey, invisible ? TextRun::Role::invisible : TextRun::Role::own);
    });
  }

  // The lock is held to read the stored bytes, but not to unpack them.
  std::vector<uint8_t> image_data(int64_t page) override {
    PdfImage image;
    Packing packing;
    StreamData stored = file_.locked_result([&] {
      const ImageStream &found = examined_.at(page).image.value();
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

  PdfTraits traits() override {
    return file_.locked_result([&] { return traits_of(file_); });
  }

  std::unique_ptr<PdfCipher> cipher() override {
    return file_.locked_result([&] { return make_cipher(file_); });
  }

  std::unique_ptr<PdfExcerpt> start_excerpt(PdfTarget &target, int64_t tree) override {
    return make_excerpt(file_, examined_, target, tree);
  }

  std::unique_ptr<PdfCopy> start_copy(PdfTarget &target, int64_t tree) override {
    return std::make_unique<Copy>(file_, target, tree);
  }

  std::unique_ptr<PdfCopy> start_update(PdfTarget &target) override { return make_update(file_, target); }

  std::unique_ptr<PdfCopy> start_merging(PdfMerge &merge, int64_t first_page,
                                         const std::string &title) override {
    return file_.locked_result(
        [&] { return make_merged_copy(file_, static_cast<Merge &>(merge), first_page, title); });
  }

 private:
  ParsedFile file_;
  ExaminedPages examined_{file_};
};

class QpdfBackend : public PdfBackend {
 public:
  std::shared_ptr<PdfFile> open(PdfBytes bytes, const Limits &limits) override {
    return std::make_shared<QpdfFile>(std::move(bytes), limits);
  }

  std::unique_ptr<PdfMerge> make_merge(PdfTarget &target, int64_t tree) override {
    return std::make_unique<Merge>(target, tree);
  }
};

}  // namespace
}  // namespace gpuimg::pdf

GPUIMG_DEFINE_MODULE(PdfBackend, gpuimg::pdf::QpdfBackend)
