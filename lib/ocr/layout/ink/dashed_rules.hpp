#pragma once

#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

// The dashes of level rules, as runs one pixel high. Left on the page, they would join the nearest line of
// text as its accents.
std::vector<Rect> find_dashed_rules(const std::vector<Blob> &blobs, double size);

}  // namespace gpuimg::layout
