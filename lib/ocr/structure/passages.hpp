#pragma once

#include "ocr/structure/level_page.hpp"
#include "ocr/structure/wording.hpp"

namespace gpuimg::structure {

// Lines outside tables that are set as one: a paragraph, a heading, an item of a list.
struct Passage {
  std::vector<Line> lines;
  std::string text;
  Area area;
  double em = 0;
  bool is_bold = false;
  bool is_cut = false;  // its last line is full, and ends within a sentence
  Marker marker = Marker::none;
};

// In reading order.
std::vector<Passage> find_passages(const LevelPage &page, const std::vector<bool> &is_taken);

// On one line, with the words joined that are broken between lines.
std::string text_of(const LevelPage &page, std::span<const int> words);

}  // namespace gpuimg::structure
