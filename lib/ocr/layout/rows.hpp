#pragma once

#include <functional>
#include <optional>

#include "ocr/layout/links.hpp"

namespace gpuimg::layout {

// The ink of one line of text.
struct Row {
  Rect box;           // without skew
  double middle = 0;  // y without skew, averaged along it
  double height = 0;  // the mean of its letters
  int letters = 0;
  int aligned = 0;
  int cells = 1;                // stretches between wide spaces
  std::vector<Rect> marks;      // in the scan, by their left edges
  std::optional<Rect> initial;  // a large letter before it, in the scan
  bool starts_column = false;
};

struct RowTests {
  std::function<bool(int first, int last)> is_text;   // of the linked fragments from `first` to `last`
  std::function<bool(const Piece &)> is_lone_letter;  // of a large piece that no line runs into
};

// Gathers linked fragments and the marks around them. Leaves out what fails the tests.
std::vector<Row> gather_rows(const Fragments &page, const Links &links, const RowTests &tests);

// All of a page's ink but specks, as one row; nothing if there is none.
std::vector<Row> as_one_row(const std::vector<Blob> &blobs);

}  // namespace gpuimg::layout
