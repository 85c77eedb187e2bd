#include "io/pdf/module/copy.hpp"

#include "io/pdf/module/conformance.hpp"
#include "io/pdf/module/content.hpp"
#include "io/pdf/module/page_editor.hpp"
#include "io/pdf/module/visibility.hpp"

namespace gpuimg::pdf {
namespace {

constexpr const char *kMetadataEntries = "/Type/Metadata/Subtype/XML";

bool changes(const PdfPageChange &change) {
  return change.layer != 0 || change.drops_ocr_layer;
}

PdfObjectId id_of(const Object &object) {
  return {object.getObjectID(), object.getGeneration()};
}

// The /Contents and /Resources of a page that changes.
class ChangedPage {
 public:
  ChangedPage(ParsedFile &file, Copier &copier, const Page &page, const PdfPageChange &change)
      : copier_(copier), page_(page), change_(change), editor_(copier, page) {
    if (change.drops_ocr_layer) {
      Survey survey = survey_page(file, page);
      judge_page(survey);
      editor_.cut(
          survey, [](const TextRun &run) { return run.role == TextRun::Role::invisible; }, false);
    }
  }

  // The layer comes first, because the page's own operators may leave any state behind.
  std::string contents() {
    return "/Contents[" + (change_.layer != 0 ? reference_to(change_.layer) : "") + editor_.contents() + "]";
  }

  std::string resources() {
    const std::string fonts = copier_.entries_of(entry(page_.get("/Resources"), "/Font"), {kLayerFontName});
    return join("<<", editor_.resources(), "/Font<<", fonts, kLayerFontName, reference_to(change_.font),
                ">>>>");
  }

 private:
  Copier &copier_;
  const Page &page_;
  const PdfPageChange &change_;
  PageEditor editor_;
};

class Update : public PdfCopy {
 public:
  Update(ParsedFile &file, PdfTarget &target) : file_(file), copier_(file, target, Copier::kInPlace) {}

  int64_t add_page(int64_t index, const PdfPageChange &change) override {
    const int64_t number = file_.locked_result([&] {
      const Page &page = file_.pages.at(index);
      if (changes(change)) {
        replace_page(page, change);
      }
      return id_of(page.object).number;
    });
    copier_.flush();
    return number;
  }

  PdfDocumentEntries finish() override {
    PdfDocumentEntries found;
    file_.locked([&] {
      const Object metadata = entry(file_.qpdf.getRoot(), "/Metadata");
      if (const std::optional<Unclaimed> plain = has_changed_ ? without_claims(metadata) : std::nullopt) {
        copier_.put_stream(id_of(metadata), kMetadataEntries, plain->xmp, false);
        found.warnings.push_back(plain->warning);
      }
      for (const char *key : {"/Root", "/Info", "/ID", "/Encrypt"}) {
        found.trailer += copier_.entry_text(key, entry(file_.qpdf.getTrailer(), key));
      }
    });
    copier_.flush();
    return found;
  }

 private:
  void replace_page(const Page &page, const PdfPageChange &change) {
    if (!file_.page_ids.contains(page.object.getObjGen())) {
      fail(GPUIMG_ERROR_FORMAT, "the PDF is damaged: its list of pages names something that is no page");
    }
    ChangedPage changed(file_, copier_, page, change);
    std::string text = "<<" + copier_.entries_of(page.object, {"/Contents", "/Resources"});
    text += changed.contents();
    copier_.put(id_of(page.object), text + "/Resources" + changed.resources() + ">>");
    has_changed_ = true;
  }

  ParsedFile &file_;
  Copier copier_;
  bool has_changed_ = false;
};

}  // namespace

int64_t Copy::add_page(int64_t index, const PdfPageChange &change) {
  const int64_t number = file_.locked_result([&] {
    const Page &page = file_.pages.at(index);
    // A page may be listed twice, or be damaged.
    const QPDFObjGen id = page.object.getObjGen();
    const bool is_first = file_.page_ids.contains(id) && added_.insert(id).second;
    const int64_t own = is_first ? copier_.number_for(page.object) : copier_.reserve();
    copier_.put({own}, page_text(page, change));
    return own;
  });
  copier_.flush();
  return number;
}

std::string Copy::page_text(const Page &page, const PdfPageChange &change) {
  std::string text = "<</Type/Page/Parent" + reference_to(tree_);
  text += copier_.entries_of(
      page.object, {"/Type", "/Parent", "/MediaBox", "/CropBox", "/Rotate", "/Resources", "/Contents"});
  text += rectangle_of(page.get("/MediaBox")) ? copier_.entry_text("/MediaBox", page.get("/MediaBox"))
                                              : "/MediaBox[0 0 612 792]";
  for (const char *key : {"/CropBox", "/Rotate"}) {
    text += copier_.entry_text(key, page.get(key));
  }
  Object resources = page.get("/Resources");
  if (!changes(change)) {
    text += resources.isNull() ? "/Resources<<>>" : copier_.entry_text("/Resources", resources);
    return text + copier_.entry_text("/Contents", page.get("/Contents")) + ">>";
  }
  ChangedPage changed(file_, copier_, page, change);
  text += changed.contents() + "/Resources";
  if (!resources.isIndirect() || change.drops_ocr_layer) {
    return text + changed.resources() + ">>";
  }
  int64_t &shared = shared_resources_[resources.getObjGen()];
  if (shared == 0) {
    shared = copier_.reserve();
    copier_.put({shared}, changed.resources());
  }
  return text + reference_to(shared) + ">>";
}

PdfDocumentEntries Copy::own_entries(Copier::Keys left_out) {
  const Object root = file_.qpdf.getRoot();
  PdfDocumentEntries found{.catalog = copier_.entries_of(root, left_out)};
  if (const std::optional<Unclaimed> plain = without_claims(entry(root, "/Metadata"))) {
    const int64_t number = copier_.reserve();
    copier_.put_stream({number}, kMetadataEntries, plain->xmp, false);
    found.catalog += "/Metadata" + reference_to(number);
    found.warnings.push_back(plain->warning);
  } else {
    found.catalog += copier_.entry_text("/Metadata", entry(root, "/Metadata"));
  }
  if (const std::string version = file_.qpdf.getPDFVersion();
      version > "1.7" && entry(root, "/Version").isNull()) {
    found.catalog += "/Version/" + version;
  }
  found.trailer = copier_.entry_text("/Info", entry(file_.qpdf.getTrailer(), "/Info"));
  if (Object id = entry(file_.qpdf.getTrailer(), "/ID"); id.isArray()) {
    found.trailer += "/ID" + resolved_text(id, file_.limits);
  }
  return found;
}

PdfDocumentEntries Copy::finish() {
  PdfDocumentEntries found = file_.locked_result([&] { return document_entries(); });
  copier_.flush();
  return found;
}

std::unique_ptr<PdfCopy> make_update(ParsedFile &file, PdfTarget &target) {
  return std::make_unique<Update>(file, target);
}

}  // namespace gpuimg::pdf
