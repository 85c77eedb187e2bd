// Shading that is printed as a screen of fine dots, as behind the cells of a table.
#pragma once

#include "core/page_layout.hpp"
#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

struct Screens {
  Bitmap area;              // the pixels near their dots
  std::vector<Rect> cells;  // squares that cover those
  int pitch = 0;            // from dot to dot, in pixels
};

// Nothing unless letters stand on them.
Screens find_screens(const Bitmap &page, const std::vector<Blob> &blobs);

// Blurs the dots to an even tint, and makes that paper.
void remove_screens(const Screens &screens, Scan &page);

}  // namespace gpuimg::layout
