// Boxes within views.
#pragma once

#include "denoise/grid.hpp"

namespace gpuimg::vsnr {

inline View part_of(View view, const Point &first, const Point &size) {
  view.offset += first[0] * view.x_stride + first[1] * view.y_stride + first[2] * view.z_stride;
  view.width = size[0];
  view.height = size[1];
  view.depth = size[2];
  return view;
}

// A shape without samples: the format of `view` at another size.
inline View resized(const View &view, const Point &size) {
  return part_of(view, {}, size).packed_at(nullptr);
}

inline View retyped(View view, SampleType type) {
  view.type = type;
  return view.packed_at(nullptr);
}

// As copy_samples, but the types may differ.
inline void convert_samples(const View &from, const View &to) {
  if (from.type == to.type) {
    copy_samples(from, to);
    return;
  }
  std::vector<double> row(from.width);
  for (int64_t z = 0; z < from.depth; ++z) {
    for (int64_t y = 0; y < from.height; ++y) {
      for (int64_t c = 0; c < from.channels; ++c) {
        read_row(from.slice(z).channel(c), y, row.data());
        write_row(row.data(), to.slice(z).channel(c), y);
      }
    }
  }
}

}  // namespace gpuimg::vsnr
