#pragma once

#include "ocr/structure/level_page.hpp"

namespace gpuimg::structure {

// The words of each column of numbers that count the lines of running text, as in a transcript, a pleading or
// a manuscript. The numbers of a list or a table count items, which start anew, and are not among them.
std::vector<std::vector<int>> find_line_numbers(const LevelPage &page);

}  // namespace gpuimg::structure
