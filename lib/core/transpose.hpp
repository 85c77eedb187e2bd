#pragma once

#include "core/view.hpp"

namespace gpuimg {

// The side of the largest tile, and so the least width and height of what can be transposed.
constexpr int64_t kTransposedTile = 16;

// Whether a column's samples lie side by side, as in MATLAB, and there are enough of them for tiles.
inline bool is_column_major(const View &view) {
  return view.y_stride == sample_size(view.type) && view.x_stride != view.y_stride &&
         std::min(view.width, view.height) >= kTransposedTile;
}

// Copies the first slice and channel of host views of one shape and type, of which one is column-major and
// the other has a row's samples side by side.
void transpose_plane(const View &from, const View &to);

}  // namespace gpuimg
