// Where specks spoil the letters, their line still shows as a band that is darker than chance would make it.
#pragma once

#include <vector>

#include "core/affine.hpp"
#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

struct CoveredLines {
  std::vector<Rect> level;
  std::vector<Rect> sideways;  // in the frame of a quarter turn
  Affine to_page;              // from that frame
};

// Such bands, in the areas of even speckle that these blobs of `ink` form.
CoveredLines find_covered_lines(const Bitmap &ink, const std::vector<Blob> &blobs);

}  // namespace gpuimg::layout
