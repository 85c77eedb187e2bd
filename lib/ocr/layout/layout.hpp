// Finds a page's lines of text, in reading order. docs/layout.md describes the steps.
#pragma once

#include "core/page_layout.hpp"

namespace gpuimg {

constexpr int kFindTurns = -1;
// From this page mode on, an image is one line or less.
constexpr int32_t kFirstLineMode = 7;

struct PageAnalysis {
  PageLayout layout;
  int64_t blobs = 0;  // pieces of ink, in lines or not
};

// `page_mode` is Tesseract's 3, 4, 6, 7, 8, 10 or 13. The page is first turned anticlockwise `quarter_turns`
// times. Left to find that out, the analysis is sure of the lines' axis but only guesses which side is up.
PageAnalysis analyse_page(const Scan &page, int32_t page_mode, int quarter_turns = kFindTurns);

}  // namespace gpuimg
