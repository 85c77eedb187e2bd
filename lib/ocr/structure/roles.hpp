#pragma once

#include <deque>
#include <map>

#include "ocr/structure/passages.hpp"
#include "ocr/structure/structure.hpp"

namespace gpuimg::structure {

// What tells apart the rows at the edges of pages.
struct EdgeText {
  std::string text;          // in lower case, without signs and without these:
  std::vector<int> numbers;  // which may count the pages
};

// What the earlier pages have shown.
struct EarlierPages {
  struct HeadingStyle {
    double size = 0;  // over that of the text
    bool is_capitals = false;
  };

  // For each of the last few, those of its first and last rows.
  std::deque<std::vector<EdgeText>> edge_texts;
  std::vector<HeadingStyle> heading_styles;
  std::map<double, double> own_sizes;  // the bytes of a PDF's own paragraphs, by their size
  int section_level = 1;  // of the last heading with a number such as "3", which "3.1" lies under
};

// A region for each passage, with its role and level.
std::vector<Region> give_roles(const LevelPage &page, const std::vector<Passage> &passages,
                               const std::vector<Area> &tables, const std::vector<Area> &pictures,
                               EarlierPages &earlier);

}  // namespace gpuimg::structure
