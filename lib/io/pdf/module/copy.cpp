#include "io/pdf/module/copy.hpp"

#include <deque>
#include <set>

namespace gpuimg::pdf {
namespace {

std::string reference_to(int64_t number) {
  return join(' ', number, " 0 R");
}

// A damaged list of pages may name anything, even what a sound page needs. That is copied like other objects.
bool is_page(Object object) {
  return object.isIndirect() && object.isDictionary() &&
         (name_of(entry(object, "/Type")) == "/Page" ||
          (object.hasKey("/Contents") && !object.hasKey("/Subtype")));
}

// Between calls it holds none of qpdf's objects, so that it can be destroyed without the lock.
class Copy : public PdfCopy {
 public:
  Copy(ParsedFile &file, PdfTarget &target, int64_t tree, int64_t font)
      : file_(file), target_(target), tree_(tree), font_(font) {
    for (Page &page : file.pages) {
      if (is_page(page.object)) {
        pages_.insert(page.object.getObjGen());
      }
    }
  }

  int64_t add_page(int64_t index, int64_t layer) override {
    const int64_t number = file_.locked_result([&] {
      Page &page = file_.pages.at(index);
      // A page may be listed twice, or be damaged.
      const QPDFObjGen id = page.object.getObjGen();
      const bool is_first = pages_.contains(id) && added_.insert(id).second;
      const int64_t own = is_first ? number_for(page.object) : target_.reserve();
      ready_.push_back({own, page_text(page, layer)});
      return own;
    });
    put_waiting();
    return number;
  }

  PdfDocumentEntries add_document_entries() override {
    PdfDocumentEntries document_entries;
    file_.locked([&] {
      Object root = file_.qpdf.getRoot();
      document_entries.catalog_entries = entries_of(root, 0, {"/Type", "/Pages"});
      if (const std::string version = file_.qpdf.getPDFVersion();
          version > "1.7" && !root.hasKey("/Version")) {
        document_entries.catalog_entries += join("/Version/", version);
      }
      for (const char *key : {"/Info", "/ID"}) {
        if (Object value = entry(file_.qpdf.getTrailer(), key); !value.isNull()) {
          document_entries.trailer_entries += key + text_of(value, 0);
        }
      }
    });
    put_waiting();
    has_document_entries_ = true;
    return document_entries;
  }

  std::vector<std::string> losses() override {
    return file_.locked_result([&] {
      const Object root = file_.qpdf.getRoot();
      std::vector<std::string> lost;
      if (file_.qpdf.isEncrypted()) {
        lost.emplace_back("encryption");
      }
      if ((integer_of(entry(entry(root, "/AcroForm"), "/SigFlags"), 0) & 1) != 0) {
        lost.emplace_back("valid signatures");
      }
      if (!has_document_entries_ && !entry(entry(root, "/Outlines"), "/First").isNull()) {
        lost.emplace_back("bookmarks");
      }
      return lost;
    });
  }

 private:
  using Keys = std::initializer_list<std::string_view>;

  struct Ready {
    int64_t number = 0;
    std::string text;  // of a stream, its dictionary's entries
    std::optional<std::vector<uint8_t>> stream;
  };

  std::string page_text(const Page &page, int64_t layer) {
    std::string text = join("<</Type/Page/Parent", reference_to(tree_));
    text += entries_of(page.object, 0,
                       {"/Type", "/Parent", "/MediaBox", "/CropBox", "/Rotate", "/Resources", "/Contents"});
    text += "/MediaBox" +
            (rectangle_of(page.get("/MediaBox")) ? text_of(page.get("/MediaBox"), 0) : "[0 0 612 792]");
    for (const char *key : {"/CropBox", "/Rotate"}) {
      text += page.get(key).isNull() ? "" : key + text_of(page.get(key), 0);
    }
    Object resources = page.get("/Resources");
    Object contents = page.get("/Contents");
    if (layer == 0) {
      text += "/Resources" + (resources.isNull() ? "<<>>" : text_of(resources, 0));
      return text + (contents.isNull() ? "" : "/Contents" + text_of(contents, 0)) + ">>";
    }
    // First, because the page's own operators may leave any state behind.
    text += "/Contents[" + reference_to(layer);
    for (const Object &stream : items(contents)) {
      text += text_of(stream, 0);
    }
    return join(text, "]/Resources", resources_with_font(resources), ">>");
  }

  // Pages that share their resources go on doing so.
  std::string resources_with_font(Object resources) {
    const auto text = [&] {
      const std::string others = entries_of(resources, 0, {"/Font"});
      return join("<<", others, "/Font<<", entries_of(entry(resources, "/Font"), 1, {kTextFontName}),
                  kTextFontName, reference_to(font_), ">>>>");
    };
    if (!resources.isIndirect()) {
      return text();
    }
    int64_t &number = resources_[resources.getObjGen()];
    if (number == 0) {
      number = target_.reserve();
      ready_.push_back({number, text()});
    }
    return reference_to(number);
  }

  // Pages are not followed: they come through add_page, or not at all.
  int64_t number_for(const Object &object) {
    if (name_of(entry(object, "/Type")) == "/Pages" && !pages_.contains(object.getObjGen())) {
      return tree_;
    }
    int64_t &number = numbers_[object.getObjGen()];
    if (number == 0) {
      number = target_.reserve();
      if (!pages_.contains(object.getObjGen())) {
        waiting_.push_back(object.getObjGen());
      }
    }
    return number;
  }

  // Writes without the lock, which the threads that decode later pages need.
  void put_waiting() {
    while (!ready_.empty() || !waiting_.empty()) {
      if (ready_.empty()) {
        ready_.push_back(file_.locked_result([&] { return fetch(waiting_.front()); }));
        waiting_.pop_front();
      }
      const Ready &next = ready_.front();
      if (next.stream) {
        target_.put_stream(next.number, next.text, *next.stream);
      } else {
        target_.put(next.number, next.text);
      }
      ready_.pop_front();
    }
  }

  Ready fetch(QPDFObjGen id) {
    Object object = file_.qpdf.getObjectByObjGen(id);
    if (!object.isStream()) {
      return {numbers_.at(id), value_of(object, 0)};
    }
    // Reading may mend the dictionary, and a stream that is damaged is kept as far as it goes.
    StreamData data = read_stream(object, false);
    return {numbers_.at(id), entries_of(object.getDict(), 0, {"/Length"}), std::move(data.bytes)};
  }

  std::string entries_of(Object dictionary, int64_t depth, Keys left_out = {}) {
    std::string text;
    for (const std::string &key :
         dictionary.isDictionary() ? dictionary.getKeys() : std::set<std::string>()) {
      if (std::find(left_out.begin(), left_out.end(), key) == left_out.end()) {
        text += Object::newName(key).unparse() + text_of(dictionary.getKey(key), depth + 1);
      }
    }
    return text;
  }

  std::string text_of(const Object &object, int64_t depth) {
    return Object(object).isIndirect() ? reference_to(number_for(object)) : value_of(object, depth);
  }

  std::string value_of(Object object, int64_t depth) {
    check_nesting(depth, file_.limits);
    if (object.isDictionary()) {
      return join("<<", entries_of(object, depth), ">>");
    }
    if (!object.isArray()) {
      return join(' ', object.unparseResolved());
    }
    std::string text = "[";
    for (const Object &item : items(object)) {
      text += text_of(item, depth + 1);
    }
    return text + "]";
  }

  ParsedFile &file_;
  PdfTarget &target_;
  int64_t tree_;
  int64_t font_;
  std::set<QPDFObjGen> pages_;
  std::set<QPDFObjGen> added_;
  std::map<QPDFObjGen, int64_t> numbers_;    // in the target
  std::map<QPDFObjGen, int64_t> resources_;  // the same for those that got the font
  std::deque<QPDFObjGen> waiting_;           // numbered, and not yet fetched
  std::deque<Ready> ready_;
  bool has_document_entries_ = false;
};

}  // namespace

std::unique_ptr<PdfCopy> make_copy(ParsedFile &file, PdfTarget &target, int64_t tree, int64_t font) {
  return file.locked_result([&] { return std::make_unique<Copy>(file, target, tree, font); });
}

}  // namespace gpuimg::pdf
