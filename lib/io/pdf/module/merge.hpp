#pragma once

#include <map>
#include <set>

#include "interface/pdf_file.hpp"
#include "io/pdf/module/tags.hpp"

namespace gpuimg::pdf {

// What the files of a merge add to its catalog, as text for the target.
struct Merge : PdfMerge {
  // One file's bookmarks.
  struct Outline {
    int64_t number = 0;  // reserved for their parent
    std::string title;
    std::string children;  // the parent's /First, /Last and /Count
    int64_t open_count = 0;
  };

  Merge(PdfTarget &objects, int64_t page_tree) : target(objects), tree(page_tree) {}

  std::string finish(int64_t page_count) override;

  PdfTarget &target;
  int64_t tree;
  bool has_leader = false;  // the first PDF, which gives the metadata and all else that cannot be joined

  std::map<std::string, std::map<std::string, std::string>> name_trees;  // by their keys in /Names
  std::string associated_files;
  std::vector<Outline> outlines;
  std::map<int64_t, std::string> page_labels;  // by their first pages; empty for plain numbers

  MergedTags tags;

  std::string layers;
  std::string layer_configurations;
  std::map<std::string, std::string> layer_defaults;  // the items of each array

  std::string fields;
  std::set<std::string> field_names;
  std::string calculated_fields;
  std::string form_defaults;
  std::map<std::string, std::map<std::string, std::string>> form_resources;  // by kind, then by name
  bool needs_appearances = false;
};

}  // namespace gpuimg::pdf
