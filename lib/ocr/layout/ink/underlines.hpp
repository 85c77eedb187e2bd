#pragma once

#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

// The pixels of level rules that letters touch, as runs one pixel high. Where a stroke crosses a rule, it is
// left out of them. `slope` is the page's skew.
std::vector<Rect> find_underlines(const Bitmap &page, const std::vector<Blob> &blobs, double size,
                                  double slope);

}  // namespace gpuimg::layout
