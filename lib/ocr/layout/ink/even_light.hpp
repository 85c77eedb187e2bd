// Undoes uneven light, from the paper's level in each tile. `edges` are the tiles that hold print.
#pragma once

#include <vector>

#include "core/bitmap.hpp"
#include "core/image.hpp"
#include "ocr/layout/ink/tiles.hpp"

namespace gpuimg::layout {

bool is_evenly_lit(const Tiles &tiles, const std::vector<size_t> &edges);

// The page with white paper.
Image even_out(const View &page, const Tiles &tiles);

// At the hard edge of a shadow the light changes within a few pixels, which is too fast for tiles. Mends
// `evened` and `ink` where print stands in the light, and close by in the shade.
void lift_shadows(const View &page, const Tiles &tiles, const std::vector<size_t> &edges, const View &evened,
                  Bitmap &ink);

}  // namespace gpuimg::layout
