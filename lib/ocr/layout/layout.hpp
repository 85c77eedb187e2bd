// Finds a page's lines of text, in reading order. docs/internals/layout.md describes the steps.
#pragma once

#include "ocr/layout/sheet.hpp"
#include "ocr/layout/writing.hpp"

namespace gpuimg {

constexpr int kFindTurns = -1;
constexpr int32_t kOrientationMode = 0;
constexpr int32_t kOneColumnMode = 4;
constexpr int32_t kVerticalBlockMode = 5;
constexpr int32_t kRawLineMode = 13;

// Text that is scattered, and has no blocks or paragraphs.
constexpr bool is_sparse_mode(int32_t page_mode) {
  return page_mode == 11 || page_mode == 12;
}

// An image of one line or less.
constexpr bool is_line_mode(int32_t page_mode) {
  return page_mode >= 7 && !is_sparse_mode(page_mode);
}

struct PageAnalysis {
  layout::Sheet sheet;              // the page as lines are cut from it
  std::vector<TextLine> lines;      // in reading order
  double slope = 0;                 // their fall to the right
  double size = 0;                  // the mean height of a letter of the main text, in pixels
  std::vector<layout::Rect> combs;  // rows of boxes that hold a letter each
  std::vector<layout::Rect> column_rules;
};

// The result may borrow `page`. `page_mode` is Tesseract's, but not 0, 2 or 9. The page is first turned
// anticlockwise `quarter_turns` times. Left to find that out, the analysis is sure of the lines' axis but
// only guesses which side is up.
PageAnalysis analyse_page(const Scan &page, int32_t page_mode, const Writing &writing = {},
                          int quarter_turns = kFindTurns);

}  // namespace gpuimg
