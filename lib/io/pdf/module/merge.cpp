#include "io/pdf/module/merge.hpp"

#include "io/pdf/module/copier.hpp"
#include "io/pdf/module/tokens.hpp"

namespace gpuimg::pdf {
namespace {

std::string array_entry(const std::string &key, const std::string &items) {
  return items.empty() ? "" : key + '[' + items + ']';
}

std::string dictionary_entry(const std::string &key, const std::string &entries) {
  return entries.empty() ? "" : Object::newName(key).unparse() + "<<" + entries + ">>";
}

// Each tree is one leaf, in the order of its names' bytes.
std::string names_entry(const Merge &merge) {
  std::string trees;
  for (const auto &[key, tree] : merge.name_trees) {
    std::string pairs;
    for (const auto &[name, value] : tree) {
      pairs += hex_string(name) + value;
    }
    const int64_t number = merge.target.reserve();
    merge.target.put({number}, "<</Names[" + pairs + "]>>");
    trees += Object::newName(key).unparse() + reference_to(number);
  }
  return dictionary_entry("/Names", trees);
}

// The bookmarks of several files go under a bookmark for each file.
std::string outlines_entry(const Merge &merge) {
  const std::vector<Merge::Outline> &outlines = merge.outlines;
  if (outlines.empty()) {
    return {};
  }
  if (outlines.size() == 1) {
    merge.target.put({outlines[0].number}, "<</Type/Outlines" + outlines[0].children + ">>");
    return "/Outlines" + reference_to(outlines[0].number);
  }
  const int64_t root = merge.target.reserve();
  int64_t open_count = 0;
  for (size_t i = 0; i < outlines.size(); ++i) {
    const Merge::Outline &outline = outlines[i];
    std::string text = join("<</Title", outline.title, "/Parent", reference_to(root), outline.children);
    text += i > 0 ? "/Prev" + reference_to(outlines[i - 1].number) : "";
    text += i + 1 < outlines.size() ? "/Next" + reference_to(outlines[i + 1].number) : "";
    merge.target.put({outline.number}, text + ">>");
    open_count += 1 + outline.open_count;
  }
  merge.target.put({root}, join("<</Type/Outlines/First", reference_to(outlines.front().number), "/Last",
                                reference_to(outlines.back().number), "/Count ", open_count, ">>"));
  return "/Outlines" + reference_to(root);
}

std::string page_labels_entry(std::map<int64_t, std::string> labels, int64_t page_count) {
  if (labels.empty()) {
    return {};
  }
  labels.try_emplace(0);
  std::string pairs;
  for (const auto &[page, label] : labels) {
    if (page < page_count) {
      pairs += join(' ', page, label.empty() ? join("<</S/D/St ", page + 1, ">>") : label);
    }
  }
  return "/PageLabels<</Nums[" + pairs + "]>>";
}

std::string layers_entry(const Merge &merge) {
  if (merge.layers.empty()) {
    return {};
  }
  std::string defaults;
  for (const auto &[key, items] : merge.layer_defaults) {
    defaults += array_entry(key, items);
  }
  return join("/OCProperties<</OCGs[", merge.layers, "]/D<<", defaults, ">>",
              array_entry("/Configs", merge.layer_configurations), ">>");
}

std::string form_entry(const Merge &merge) {
  if (merge.fields.empty()) {
    return {};
  }
  std::string resources;
  for (const auto &[kind, named] : merge.form_resources) {
    std::string entries;
    for (const auto &[name, text] : named) {
      entries += text;
    }
    resources += dictionary_entry(kind, entries);
  }
  return join("/AcroForm<</Fields[", merge.fields, ']', array_entry("/CO", merge.calculated_fields),
              dictionary_entry("/DR", resources), merge.form_defaults,
              merge.needs_appearances ? "/NeedAppearances true>>" : ">>");
}

}  // namespace

std::string Merge::finish(int64_t page_count) {
  std::string catalog = names_entry(*this);
  catalog += outlines_entry(*this);
  catalog += tags.finish(target);
  return catalog + page_labels_entry(page_labels, page_count) + layers_entry(*this) + form_entry(*this) +
         array_entry("/AF", associated_files);
}

}  // namespace gpuimg::pdf
