// Chinese, Japanese and Korean pages mix columns and rows. Their characters stand upright in both, and read
// as well across a line as along it, so only the white between them shows which way it runs.
#pragma once

#include <vector>

#include "ocr/layout/leftovers.hpp"

namespace gpuimg::layout {

// In the frame in which they run from left to right.
struct CrossLines {
  std::vector<Leftover> lines;    // in reading order
  std::vector<Leftover> numbers;  // a few marks that have the shape of digits, in a column or not
};

// What runs across the lines of an analysis.
CrossLines find_cross_lines(const PageAnalysis &page, bool is_vertical);

}  // namespace gpuimg::layout
