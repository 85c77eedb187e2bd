#pragma once

#include <functional>
#include <vector>

#include "ocr/layout/blobs.hpp"
#include "ocr/layout/display/cuts.hpp"

namespace gpuimg::layout {

// The blobs are in the page's pixels, and large enough to be letters.
using CutVisitor = std::function<void(const Cut &cut, std::vector<Blob> blobs)>;

// Cuts each busy region outside the boxes that have been `read` at each of its levels. Every `least_step`th
// pixel is looked at, or fewer if there is much to search. The page may be RGB.
void for_each_cut(const Scan &page, const std::vector<Rect> &read, int least_step, const CutVisitor &visit);

}  // namespace gpuimg::layout
