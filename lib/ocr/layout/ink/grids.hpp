#pragma once

#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

// The rules of tables, frames and the boxes of forms.
struct Grids {
  std::vector<Rect> runs;      // their pixels, as runs one pixel high, less the strokes that cross them
  std::vector<Rect> uprights;  // the rules that run down the page
  std::vector<Rect> combs;     // rows of boxes that hold a letter each
  int thickness = 0;           // no rule has more
};

Grids find_grids(const Bitmap &page, const std::vector<Blob> &blobs);

}  // namespace gpuimg::layout
