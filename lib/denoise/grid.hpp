#pragma once

#include "interface/jobs.hpp"

namespace gpuimg::vsnr {

// A place or a size: x, y and z.
using Point = std::array<int64_t, 3>;

inline Point size_of(const View &view) {
  return {view.width, view.height, view.depth};
}

// One axis of the problem: how it is stored, and after how many pixels it repeats.
struct Axis {
  GridAxis layout = {1, 0, 1};
  int64_t period = 1;

  [[nodiscard]] int64_t pad() const { return layout.grid - layout.inside; }
  bool operator==(const Axis &) const = default;
};

// What one solve covers. In 2-D, z is the default Axis.
struct Grid {
  std::array<Axis, 3> axes;

  [[nodiscard]] bool is_volume() const { return axes[2].layout.grid > 1; }
  // A double, as the product of what a caller claims may be beyond any integer.
  [[nodiscard]] double points() const {
    return static_cast<double>(axes[0].layout.grid) * static_cast<double>(axes[1].layout.grid) *
           static_cast<double>(axes[2].layout.grid);
  }
  bool operator==(const Grid &) const = default;
};

// The least size from `least` on that every device transforms fast.
int64_t fast_size(int64_t least);
// The largest size up to `most`, which must be positive, that has no prime factor above 7.
int64_t fast_size_within(int64_t most);

// The size of the pad moves the result by up to 1e-2 of the range, so this one rule serves every device.
// A depth of 1 gives a 2-D grid.
Grid make_grid(const Point &size, bool periodic);

}  // namespace gpuimg::vsnr
