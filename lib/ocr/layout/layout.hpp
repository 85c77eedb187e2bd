// Finds a page's lines of text, in reading order. docs/layout.md describes the steps.
#pragma once

#include "ocr/layout/sheet.hpp"

namespace gpuimg {

constexpr int kFindTurns = -1;
// From this page mode on, an image is one line or less.
constexpr int32_t kFirstLineMode = 7;
constexpr int32_t kRawLineMode = 13;

struct PageAnalysis {
  layout::Sheet sheet;              // the page as lines are cut from it
  std::vector<TextLine> lines;      // in reading order
  double slope = 0;                 // their fall to the right
  double size = 0;                  // the mean height of a letter of the main text, in pixels
  std::vector<layout::Rect> combs;  // rows of boxes that hold a letter each
};

// The result may borrow `page`. `page_mode` is Tesseract's 3, 4, 6, 7, 8, 10 or 13. The page is first turned
// anticlockwise `quarter_turns` times. Left to find that out, the analysis is sure of the lines' axis but
// only guesses which side is up.
PageAnalysis analyse_page(const Scan &page, int32_t page_mode, int quarter_turns = kFindTurns);

}  // namespace gpuimg
