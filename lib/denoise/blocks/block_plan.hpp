#pragma once

#include <optional>

#include "denoise/blocks/window.hpp"

namespace gpuimg::vsnr {

// How one axis is cut into even cores.
struct Cut {
  int64_t count = 1;
  int64_t core = 0;
  int64_t overlap = 0;
  int64_t grid = 0;
};

struct BlockPlan {
  Grid whole;
  Point size{};
  std::array<Cut, 3> cuts;

  [[nodiscard]] int64_t count() const { return cuts[0].count * cuts[1].count * cuts[2].count; }
  [[nodiscard]] double points() const;  // of one block
  // Of the block whose core starts at `first`.
  [[nodiscard]] std::array<Window, 3> windows(const Point &first) const;
};

// The blocks of at most `most_points` that cost the least in all; none if the overlap leaves no room.
std::optional<BlockPlan> plan_blocks(const Grid &whole, const Point &size, const Point &overlap,
                                     double most_points);

// The points of the smallest block that can be planned.
double least_block_points(const Grid &whole, const Point &size, const Point &overlap);

}  // namespace gpuimg::vsnr
