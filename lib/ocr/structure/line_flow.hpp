#pragma once

#include "ocr/structure/level_page.hpp"

namespace gpuimg::structure {

// The lines outside tables, whole and in reading order.
std::vector<Line> flowing_lines(const LevelPage &page, const std::vector<bool> &is_in_table);

}  // namespace gpuimg::structure
