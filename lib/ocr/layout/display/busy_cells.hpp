#pragma once

#include <vector>

#include "core/page_layout.hpp"
#include "ocr/layout/rect.hpp"

namespace gpuimg::layout {

constexpr int kBusyCell = 16;  // pixels

// A pixel for each square cell of the page, which may be RGB. It is black around rows of cells that have
// upright edges, as letters do, but not in the boxes that have been `read`.
Bitmap find_busy_cells(const Scan &page, const std::vector<Rect> &read);

}  // namespace gpuimg::layout
