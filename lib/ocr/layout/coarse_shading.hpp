// Shading whose specks are irregular and nearly as thick as the print on it, as on a faxed grey cell.
#pragma once

#include <vector>

#include "core/page_layout.hpp"
#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

// What stands on such shading, without it. All but `box` is in the frame of that box.
struct Sifted {
  Rect box;
  Image letters;
  std::vector<Blob> blobs;
};

// Blurs each area of specks among the blobs until they fade and only strokes are left.
std::vector<Sifted> sift_coarse_shading(const Scan &page, const Bitmap &ink, const std::vector<Blob> &blobs);

}  // namespace gpuimg::layout
