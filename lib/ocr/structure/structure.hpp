// A page's regions and cells. They lie over its tree of text, and name words by their place in that tree.
#pragma once

#include <string>
#include <vector>

#include "core/text.hpp"
#include "gpuimg.h"

namespace gpuimg {

struct PageWord {
  const TextElement *word = nullptr;
  const TextElement *line = nullptr;
};

// In the order of the tree.
std::vector<PageWord> words_of(const TextElement &page);

// What regions and cells share.
struct WordGroup {
  std::string text;
  Box box;
  double confidence = 0;
  std::vector<int> words;  // in words_of(), in reading order
};

struct Cell : WordGroup {
  int row = 0;
  int column = 0;
  int row_span = 1;
  int column_span = 1;
};

struct Table {
  int rows = 0;
  int columns = 0;
  int header_rows = 0;
  std::vector<Cell> cells;  // row by row

  // A text for each place, row by row. A cell that covers several has its text in the first.
  [[nodiscard]] std::vector<std::string_view> texts() const;
};

struct Region : WordGroup {
  int32_t role = GPUIMG_ROLE_PARAGRAPH;
  int32_t level = 0;
  size_t bullet_bytes = 0;  // that its text starts with
  std::string listing;      // if it is one: its text with the page's lines and spaces
  bool is_cut = false;      // it may go on in the next column or page
  bool may_go_on = false;   // from one that is cut
  bool is_aside = false;    // as a footnote, a caption or a table is, which such text runs past
  Table table;
};

struct PageStructure {
  struct Place {
    int region = -1;
    int cell = -1;  // in that region
  };

  std::vector<Region> regions;  // in reading order
  std::vector<Place> places;    // for each of words_of()

  // The region that holds most of `count` words from `first` on.
  [[nodiscard]] int main_region(size_t first, size_t count) const;
};

// The words under an element of `level`.
size_t word_count(const TextElement &element, int level);

// Such as "list_item".
const char *role_name(int32_t role);

}  // namespace gpuimg
