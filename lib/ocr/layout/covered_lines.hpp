// Where specks spoil the letters, their line still shows as a band that is darker than chance would make it.
#pragma once

#include <vector>

#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

// Such bands, in the areas of even speckle that these blobs of `ink` form.
std::vector<Rect> find_covered_lines(const Bitmap &ink, const std::vector<Blob> &blobs);

}  // namespace gpuimg::layout
