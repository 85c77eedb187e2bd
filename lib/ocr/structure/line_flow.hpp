#pragma once

#include "ocr/structure/level_page.hpp"

namespace gpuimg::structure {

// The lines of the words that are not taken, whole and in reading order.
std::vector<Line> flowing_lines(const LevelPage &page, const std::vector<bool> &is_taken);

}  // namespace gpuimg::structure
