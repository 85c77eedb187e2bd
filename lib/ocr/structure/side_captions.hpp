#pragma once

#include "ocr/structure/level_page.hpp"

namespace gpuimg::structure {

// Where `lines` run across captions that stand side by side, parts them and puts one caption after the other.
void part_captions(const LevelPage &page, std::vector<Line> &lines);

}  // namespace gpuimg::structure
