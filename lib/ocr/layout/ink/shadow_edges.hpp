// The light changes at the hard edge of a shadow within a few pixels, which is too fast for a threshold's
// tiles.
#pragma once

#include "core/bitmap.hpp"
#include "core/view.hpp"
#include "ocr/layout/rect.hpp"

namespace gpuimg::layout {

// Finds the paper's level at each pixel of the area, by closing the strokes over it; that keeps an edge where
// it is. Writes the area under even light to `evened`, and takes from `ink` what is lighter than the share
// `cut` of the paper. The area's left edge is a multiple of 16.
void lift_shadow(const View &page, const Rect &area, double cut, const View &evened, Bitmap &ink);

}  // namespace gpuimg::layout
