#pragma once

#include "ocr/layout/fragments.hpp"

namespace gpuimg::layout {

// Which fragments follow each other in a line: for each, the one before and after it, or -1.
struct Links {
  std::vector<int> before;
  std::vector<int> after;
  std::vector<bool> follows_gutter;
  std::vector<bool> starts_column;  // of prose or of a list

  void cut_before(int fragment) {
    if (before[fragment] >= 0) {
      after[before[fragment]] = -1;
      before[fragment] = -1;
    }
  }
};

// Links neighbours at the same level however far apart, unless they are plainly not of one line or a picture
// or a rule parts them.
Links link_fragments(const Fragments &page);

// Cuts the links that cross the white between two columns.
void cut_at_gutters(const Fragments &page, const std::vector<Rect> &upright_rules, Links &links);

}  // namespace gpuimg::layout
