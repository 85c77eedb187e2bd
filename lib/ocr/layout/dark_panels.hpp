#pragma once

#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

// The parts of a page, or all of it, where the text is light on dark, as rectangles that do not overlap.
std::vector<Rect> find_dark_panels(const Bitmap &page, const std::vector<Blob> &blobs);

}  // namespace gpuimg::layout
