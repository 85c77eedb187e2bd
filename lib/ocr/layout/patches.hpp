#pragma once

#include "ocr/layout/leftovers.hpp"

namespace gpuimg::layout {

// Leftovers side by side on one page, upright and dark on light, without what surrounds them.
struct Patches {
  Scan page;
  std::vector<TextLine> lines;  // each leftover's strip on that page, without marks
};

Patches draw_patches(const Scan &sheet, std::vector<Leftover> leftovers);

}  // namespace gpuimg::layout
