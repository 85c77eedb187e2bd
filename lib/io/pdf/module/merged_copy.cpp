// One file's part in a merge. Names of destinations, fields and attachments are only unique within a file.
#include "io/pdf/module/merged_copy.hpp"

#include <utility>
#include "io/pdf/module/copy.hpp"

namespace gpuimg::pdf {
namespace {

std::string utf8_of(Object text) {
  return text.isString() ? text.getUTF8Value() : "";
}

// The first of "name", "name_2", "name_3" that is free.
std::string free_name(const std::string &name, const std::function<bool(const std::string &)> &is_taken) {
  std::string found = name;
  for (int64_t number = 2; is_taken(found); ++number) {
    found = join(name, '_', number);
  }
  return found;
}

class MergedCopy : public Copy {
 public:
  MergedCopy(ParsedFile &file, Merge &merge, int64_t first_page, const std::string &title)
      : Copy(file, merge.target, merge.tree),
        merge_(merge),
        first_page_(first_page),
        end_page_(first_page),
        is_leader_(!std::exchange(merge.has_leader, true)),
        tags_(file, copier_, merge.tags) {
    copier_.set_rewrite([this](const Object &owner, const std::string &key, const Object &value) {
      return rewrite(owner, key, value);
    });
    name_fields();
    if (!is_leader_) {
      list_destinations();
    }
    if (Object outline = root_entry("/Outlines");
        outline.isIndirect() && !entry(outline, "/First").isNull()) {
      outline_ = {.number = copier_.reserve(), .title = Object::newUnicodeString(title).unparse()};
      copier_.take_over(outline, outline_.number);
    }
  }

  int64_t add_page(int64_t index, const PdfPageChange &change) override {
    first_index_ = end_page_++ == first_page_ ? index : first_index_;
    return Copy::add_page(index, change);
  }

 private:
  Object root_entry(const char *key) { return entry(file_.qpdf.getRoot(), key); }

  PdfDocumentEntries document_entries() override {
    PdfDocumentEntries found;
    if (is_leader_) {
      found = own_entries({"/Type", "/Pages", "/Metadata", "/Names", "/AF", "/Outlines", "/PageLabels",
                           "/OCProperties", "/AcroForm", "/StructTreeRoot", "/MarkInfo"});
    }
    if (renamed_fields_ > 0) {
      found.warnings.push_back(join(renamed_fields_,
                                    " of its form fields got a number after their names, "
                                    "which an earlier file's fields have too"));
    }
    add_names();
    add_outline();
    add_page_labels();
    add_layers();
    add_form();
    tags_.add_to_merge();
    merge_.associated_files += copier_.items_of(root_entry("/AF"));
    return found;
  }

  std::optional<std::string> rewrite(const Object &owner, const std::string &key, Object value) {
    if (const auto field = field_entries_.find(owner.getObjGen());
        key == "/T" && field != field_entries_.end()) {
      return field->second;
    }
    if (std::optional<std::string> text = tags_.rewrite(owner, key, value); text || is_leader_) {
      return text;
    }
    const bool is_destination = key == "/Dest" || (key == "/D" && name_of(entry(owner, "/S")) == "/GoTo");
    if (!is_destination) {
      return std::nullopt;
    }
    const auto named = destinations_.find(value.isName() ? value.getName().substr(1) : string_of(value));
    return value.isArray()                ? key + destination_text(value)
           : named != destinations_.end() ? key + named->second
                                          : "";
  }

  // Some writers give the page as a number, which would lead into the first file.
  std::string destination_text(Object destination) {
    const std::vector<Object> parts = items(destination.isArray() ? destination : entry(destination, "/D"));
    std::string text = "[";
    for (size_t i = 0; i < parts.size(); ++i) {
      const int64_t page = i == 0 ? integer_of(parts[0], -1) : -1;
      Object part = page >= 0 && page < std::ssize(file_.pages) ? file_.pages[page].object : parts[i];
      text += part.isIndirect() || part.isScalar() ? copier_.text_of(part) : " null";
    }
    return text + "]";
  }

  void list_destinations() {
    for (const auto &[name, destination] : entries(root_entry("/Dests"))) {
      destinations_[name.substr(1)] = destination_text(destination);
    }
    for_each_pair(entry(root_entry("/Names"), "/Dests"), "/Names", file_.limits,
                  [&](const Object &name, const Object &destination) {
                    destinations_[string_of(name)] = destination_text(destination);
                  });
  }

  // Fields of one name would share one value.
  void name_fields() {
    const Object form = root_entry("/AcroForm");
    std::vector<Object> fields;
    std::set<std::string> own_names;
    walk_tree(entry(form, "/Fields"), file_.limits, [&](const Object &field) {
      const bool has_name = entry(field, "/T").isString();
      if (has_name && Object(field).isIndirect()) {
        fields.push_back(field);
        own_names.insert(utf8_of(entry(field, "/T")));
      }
      return !has_name;
    });
    std::set<std::string> new_names;
    for (const Object &field : fields) {
      const std::string old_name = utf8_of(entry(field, "/T"));
      const std::string name = free_name(old_name, [&](const std::string &each) {
        return merge_.field_names.contains(each) || (each != old_name && own_names.contains(each));
      });
      renamed_fields_ += name != old_name ? 1 : 0;
      new_names.insert(name);
      field_entries_[field.getObjGen()] =
          "/T" + Object::newUnicodeString(name).unparse() + inherited_entries(field, form);
    }
    merge_.field_names.merge(new_names);
    if (renamed_fields_ > 0 && !items(entry(form, "/CO")).empty()) {
      fail(
          GPUIMG_ERROR_UNSUPPORTED,
          "its form calculates with fields whose names an earlier file has too, so it cannot be merged; give "
          "each file a PDF of its own");
    }
  }

  // The merged form has the first form's defaults, so a later one's go into its fields.
  std::string inherited_entries(const Object &field, const Object &form) {
    std::string text;
    for (const char *key : {"/DA", "/Q"}) {
      text += is_leader_ || !entry(field, key).isNull() ? "" : copier_.entry_text(key, entry(form, key));
    }
    return text;
  }

  void add_form() {
    const Object form = root_entry("/AcroForm");
    merge_.fields += copier_.items_of(entry(form, "/Fields"));
    merge_.calculated_fields += copier_.items_of(entry(form, "/CO"));
    merge_.needs_appearances = merge_.needs_appearances || is_true(entry(form, "/NeedAppearances"));
    if (is_leader_) {
      merge_.form_defaults = copier_.entries_of(form, {"/Fields", "/CO", "/DR", "/NeedAppearances"});
    }
    for (const auto &[kind, named] : entries(entry(form, "/DR"))) {
      for (const auto &[name, resource] : entries(named)) {
        std::string &text = merge_.form_resources[kind][name];
        text = text.empty() ? copier_.entry_text(name, resource) : text;
      }
    }
  }

  void add_names() {
    for (const auto &[key, root] : entries(root_entry("/Names"))) {
      if (key == "/Dests" && !is_leader_) {
        continue;
      }
      std::map<std::string, std::string> &tree = merge_.name_trees[key];
      for_each_pair(root, "/Names", file_.limits, [&](const Object &name, const Object &value) {
        const auto bytes_of = [&](const std::string &text) {
          return text == utf8_of(name) ? string_of(name) : string_of(Object::newUnicodeString(text));
        };
        const auto is_taken = [&](const std::string &text) { return tree.contains(bytes_of(text)); };
        tree.emplace(bytes_of(free_name(utf8_of(name), is_taken)), copier_.text_of(value));
      });
    }
  }

  void add_outline() {
    constexpr int64_t kMostCounted = 1 << 24;
    if (outline_.number == 0) {
      return;
    }
    const Object outline = root_entry("/Outlines");
    outline_.open_count = std::clamp<int64_t>(integer_of(entry(outline, "/Count"), 1), 1, kMostCounted);
    outline_.children = copier_.entry_text("/First", entry(outline, "/First"));
    outline_.children +=
        copier_.entry_text("/Last", entry(outline, "/Last")) + join("/Count ", outline_.open_count);
    merge_.outlines.push_back(outline_);
  }

  void add_page_labels() {
    if (root_entry("/PageLabels").isNull() || first_index_ != 0) {
      return;
    }
    merge_.page_labels.try_emplace(end_page_);
    for_each_pair(
        root_entry("/PageLabels"), "/Nums", file_.limits, [&](const Object &page, const Object &label) {
          if (const int64_t index = integer_of(page, -1); index >= 0 && index < end_page_ - first_page_) {
            merge_.page_labels[first_page_ + index] = copier_.text_of(label);
          }
        });
  }

  // The merged defaults show every layer that they do not list as off.
  void add_layers() {
    const Object properties = root_entry("/OCProperties");
    const Object defaults = entry(properties, "/D");
    merge_.layers += copier_.items_of(entry(properties, "/OCGs"));
    merge_.layer_configurations += copier_.items_of(entry(properties, "/Configs"));
    for (const char *key : {"/OFF", "/Order", "/AS", "/RBGroups", "/Locked"}) {
      merge_.layer_defaults[key] += copier_.items_of(entry(defaults, key));
    }
    if (name_of(entry(defaults, "/BaseState")) != "/OFF") {
      return;
    }
    std::set<QPDFObjGen> shown;
    for (const Object &layer : items(entry(defaults, "/ON"))) {
      shown.insert(layer.getObjGen());
    }
    for (const Object &layer : items(entry(properties, "/OCGs"))) {
      merge_.layer_defaults["/OFF"] += shown.contains(layer.getObjGen()) ? "" : copier_.text_of(layer);
    }
  }

  Merge &merge_;
  int64_t first_page_;  // in the target
  int64_t end_page_;
  int64_t first_index_ = 0;  // in the file
  bool is_leader_;
  FileTags tags_;
  std::map<std::string, std::string> destinations_;
  std::map<QPDFObjGen, std::string> field_entries_;  // that stand for a field's /T
  int64_t renamed_fields_ = 0;
  Merge::Outline outline_;
};

}  // namespace

std::unique_ptr<PdfCopy> make_merged_copy(ParsedFile &file, Merge &merge, int64_t first_page,
                                          const std::string &title) {
  return std::make_unique<MergedCopy>(file, merge, first_page, title);
}

}  // namespace gpuimg::pdf
