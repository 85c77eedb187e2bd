#pragma once

#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

// Marks the blobs in cloth, wood, screened pictures and the like, so that they do not set the size of the
// text. Marks none on a page without letters elsewhere.
void mark_speckle(const Bitmap &page, std::vector<Blob> &blobs);

}  // namespace gpuimg::layout
