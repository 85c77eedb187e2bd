#include "io/pdf/module/tags.hpp"

#include "io/pdf/module/tokens.hpp"

namespace gpuimg::pdf {
namespace {

constexpr const char *kRoles = "/RoleMap";
constexpr const char *kClasses = "/ClassMap";
constexpr int64_t kMostKeys = 1 << 24;  // of one file

// Such an element need not state its /Type.
bool is_element(const Object &object) {
  return entry(object, "/S").isName() && entry(object, "/P").isDictionary();
}

bool is_key(int64_t key) {
  return key >= 0 && key < kMostKeys;
}

std::string name_text(const std::string &name) {
  return Object::newName(name).unparse();
}

}  // namespace

std::string MergedTags::finish(PdfTarget &target) const {
  if (root == 0) {
    return {};
  }
  const auto tree = [&](const char *kind, const std::string &pairs) {
    const int64_t number = target.reserve();
    target.put({number}, join("<<", kind, '[', pairs, "]>>"));
    return reference_to(number);
  };
  std::string pairs;
  for (const auto &[key, parent] : parents) {
    pairs += join(' ', key, parent);
  }
  std::string text = join("<</Type/StructTreeRoot/K[", kids, "]/ParentTree", tree("/Nums", pairs),
                          "/ParentTreeNextKey ", next_key);
  pairs.clear();
  for (const auto &[id, element] : ids) {
    pairs += hex_string(id) + element;
  }
  text += pairs.empty() ? "" : "/IDTree" + tree("/Names", pairs);
  for (const auto &[map, named] : names) {
    text += map + "<<";
    for (const auto &[name, value] : named) {
      text += name_text(name) + value;
    }
    text += ">>";
  }
  text += namespaces.empty() ? "" : "/Namespaces[" + namespaces + ']';
  text += associated_files.empty() ? "" : "/AF[" + associated_files + ']';
  target.put({root}, text + ">>");
  return "/MarkInfo<</Marked true>>/StructTreeRoot" + reference_to(root);
}

FileTags::FileTags(ParsedFile &file, Copier &copier, MergedTags &merged)
    : file_(file), copier_(copier), merged_(merged), first_key_(merged.next_key) {
  if (!root().isDictionary()) {
    return;
  }
  if (merged.root == 0) {
    merged.root = copier.reserve();
  } else {
    prefix_ = join('f', merged.file_count + 1, '_');
  }
  ++merged.file_count;
  if (root().isIndirect()) {
    copier.take_over(root(), merged.root);
  }
  // Some writers map the standard roles to themselves, and those must keep their names.
  for (const char *map : {kRoles, kClasses}) {
    for (const auto &[name, value] : entries(entry(root(), map))) {
      const auto earlier = merged.names[map].find(name);
      const bool can_stay = name_of(value) == name || earlier == merged.names[map].end() ||
                            earlier->second == name_text(name_of(value));
      if (!can_stay) {
        renamed_.emplace(map, name);
      }
    }
  }
}

std::string FileTags::own_name(const char *map, const std::string &name) const {
  return renamed_.contains({map, name}) ? '/' + prefix_ + name.substr(1) : name;
}

// Of a name, or of an array that has some.
std::string FileTags::names_text(const char *map, const Object &value) {
  std::string text;
  for (const Object &item : items(value)) {
    text += Object(item).isName() ? name_text(own_name(map, name_of(item))) : copier_.text_of(item);
  }
  return Object(value).isArray() ? '[' + text + ']' : text;
}

std::string FileTags::ids_text(const Object &value) const {
  std::string text;
  for (const Object &item : items(value)) {
    text += hex_string(prefix_ + string_of(item));
  }
  return Object(value).isArray() ? '[' + text + ']' : text;
}

std::optional<std::string> FileTags::rewrite(const Object &owner, const std::string &key,
                                             const Object &value) {
  if (key == "/StructParent" || key == "/StructParents") {
    const int64_t own = integer_of(value, -1);
    if (!is_key(own) || !root().isDictionary()) {
      return "";
    }
    merged_.next_key = std::max(merged_.next_key, first_key_ + own + 1);
    return join(key, ' ', first_key_ + own);
  }
  if (prefix_.empty() || Object(value).isNull()) {
    return std::nullopt;
  }
  if (key == "/Headers" && name_of(entry(owner, "/O")) == "/Table") {
    return key + ids_text(value);
  }
  if ((key != "/S" && key != "/C" && key != "/ID") || !is_element(owner)) {
    return std::nullopt;
  }
  if (key == "/ID") {
    return key + ids_text(value);
  }
  std::string text = key + names_text(key == "/S" ? kRoles : kClasses, value);
  // The merged file has the first one's language.
  if (key == "/S" && entry(owner, "/Lang").isNull() && entry(owner, "/P").getObjGen() == root().getObjGen()) {
    text += copier_.entry_text("/Lang", entry(file_.qpdf.getRoot(), "/Lang"));
  }
  return text;
}

void FileTags::add_to_merge() {
  merged_.kids += copier_.items_of(entry(root(), "/K"));
  merged_.namespaces += copier_.items_of(entry(root(), "/Namespaces"));
  merged_.associated_files += copier_.items_of(entry(root(), "/AF"));
  for_each_pair(entry(root(), "/ParentTree"), "/Nums", file_.limits,
                [&](const Object &key, const Object &parent) {
                  if (const int64_t own = integer_of(key, -1); is_key(own)) {
                    merged_.parents[first_key_ + own] = copier_.text_of(parent);
                    merged_.next_key = std::max(merged_.next_key, first_key_ + own + 1);
                  }
                });
  for_each_pair(entry(root(), "/IDTree"), "/Names", file_.limits,
                [&](const Object &id, const Object &element) {
                  merged_.ids.emplace(prefix_ + string_of(id), copier_.text_of(element));
                });
  for (const char *map : {kRoles, kClasses}) {
    for (const auto &[name, value] : entries(entry(root(), map))) {
      merged_.names[map].emplace(own_name(map, name),
                                 Object(value).isName() ? names_text(map, value) : copier_.text_of(value));
    }
  }
}

}  // namespace gpuimg::pdf
