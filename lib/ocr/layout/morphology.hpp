// Operations on whole bitmaps, a word at a time. Bitmaps that are combined have the same size.
#pragma once

#include "core/bitmap.hpp"

namespace gpuimg::layout {

// The black pixels in horizontal runs of at least `length`.
Bitmap long_runs(const Bitmap &page, int length);
// The same for vertical runs.
Bitmap tall_runs(Bitmap page, int length);

// Black spreads by `x` pixels to either side, and by `y` up and down.
Bitmap thickened(Bitmap page, int x, int y);

Bitmap united(Bitmap page, const Bitmap &other);
Bitmap without(Bitmap page, const Bitmap &other);

}  // namespace gpuimg::layout
