#pragma once

#include <cmath>
#include <numbers>

#include "core/text.hpp"

namespace gpuimg {

// The straight line that a line of text stands on, in the page's pixels.
struct Baseline {
  double x = 0;  // its start
  double y = 0;
  double dx = 1;  // one pixel along it
  double dy = 0;

  // A line whose baseline has no length stands on its box.
  static Baseline of(const TextElement &line) {
    const LineShape &shape = line.shape;
    const double length = std::hypot(shape.end_x - shape.start_x, shape.end_y - shape.start_y);
    if (!(length > 0)) {
      return {static_cast<double>(line.box.left), static_cast<double>(line.box.top + line.box.height)};
    }
    return {shape.start_x, shape.start_y, (shape.end_x - shape.start_x) / length,
            (shape.end_y - shape.start_y) / length};
  }

  // To the nearest, anticlockwise: 0 to 3.
  [[nodiscard]] int quarter_turns() const {
    return static_cast<int>(std::lround(std::atan2(-dy, dx) * 2 / std::numbers::pi) + 4) % 4;
  }

  // How far along it the middle of a box lies.
  [[nodiscard]] double place_of(const Box &box) const {
    return (static_cast<double>(2 * box.left + box.width) / 2 - x) * dx +
           (static_cast<double>(2 * box.top + box.height) / 2 - y) * dy;
  }
};

}  // namespace gpuimg
