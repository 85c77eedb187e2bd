#pragma once

#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

// The sides of small empty boxes, as runs that are one pixel high. Such a box would be read with the word
// beside it, and spoil it.
std::vector<Rect> find_tick_boxes(const Bitmap &page, const std::vector<Blob> &blobs, double letter_height);

}  // namespace gpuimg::layout
