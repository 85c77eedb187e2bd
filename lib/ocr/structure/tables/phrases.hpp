#pragma once

#include "ocr/structure/level_page.hpp"

namespace gpuimg::structure {

// Words at one height that only spaces part: a line of prose, or a line of one cell.
struct Phrase {
  std::vector<int> words;  // from left to right; none for marks that were not read
  std::string text;
  Span x;
  double y = 0;
  double em = 0;
  bool is_number = false;  // it starts as one, and has hardly any letters
  bool is_bold = false;
  bool has_leader = false;  // dots run from it to the next
  bool is_prose = false;    // in a paragraph that is no table's cell
  bool is_taken = false;    // by a table
  int left = -1;            // its neighbours at the same height
  int right = -1;
};

// Phrases whose middles differ by less stand on one line. In ems.
constexpr double kSameLine = 0.38;
// Lines that are closer overlap, as those of a cell of two lines do with one that is centred beside them.
constexpr double kLeastLeading = 0.85;

// From top to bottom. Turned words, leaders and stray marks are in none.
std::vector<Phrase> find_phrases(const LevelPage &page);

Phrase phrase_of(const LevelPage &page, std::vector<int> words);

// The indices of the phrases whose middles lie at `heights`, as a first and an end.
std::pair<int, int> phrases_at(const std::vector<Phrase> &phrases, const Span &heights);

// Of one height, from left to right.
using PhraseLine = std::vector<Phrase>;
// The lines of the phrases whose middles lie in `area`.
std::vector<PhraseLine> lines_in(const std::vector<Phrase> &phrases, const Area &area);

}  // namespace gpuimg::structure
