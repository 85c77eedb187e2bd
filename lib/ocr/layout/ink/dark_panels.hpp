#pragma once

#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

// Of a panel's area. The holes in two large letters that touch take more.
constexpr double kMostLightInk = 0.4;
// With fewer holes, a dark area may be a large letter itself.
constexpr int kLettersOnADarkPanel = 3;

// Whether the marks on a panel are mostly letters, and at least `least` of them.
bool are_letters(const std::vector<Blob> &holes, int least);

// Its rows from the top down, or one rectangle if it is the whole page.
using DarkPanel = std::vector<Rect>;

// The parts of a page, or all of it, where the text is light on dark. They do not overlap.
std::vector<DarkPanel> find_dark_panels(const Bitmap &page, const std::vector<Blob> &blobs);

}  // namespace gpuimg::layout
