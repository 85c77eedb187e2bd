#pragma once

#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

// Of a panel's area. The holes in two large letters that touch take more.
constexpr double kMostLightInk = 0.4;
// With fewer holes, a dark area may be a large letter itself.
constexpr int kLettersOnADarkPanel = 3;

// Whether the marks on a panel are mostly letters, and at least `least` of them.
bool are_letters(const std::vector<Blob> &holes, int least);

// The parts of a page, or all of it, where the text is light on dark, as rectangles that do not overlap.
std::vector<Rect> find_dark_panels(const Bitmap &page, const std::vector<Blob> &blobs);

}  // namespace gpuimg::layout
