#pragma once

#include <algorithm>
#include <cstdint>

namespace gpuimg::layout {

// Pixels [left, right) x [top, bottom).
struct Rect {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  [[nodiscard]] int width() const { return right - left; }
  [[nodiscard]] int height() const { return bottom - top; }
  [[nodiscard]] double area() const { return static_cast<double>(width()) * height(); }
  [[nodiscard]] double centre_x() const { return 0.5 * left + 0.5 * right; }
  [[nodiscard]] double centre_y() const { return 0.5 * top + 0.5 * bottom; }

  // Negative for a gap.
  [[nodiscard]] int x_overlap(const Rect &other) const {
    return std::min(right, other.right) - std::max(left, other.left);
  }
  [[nodiscard]] int y_overlap(const Rect &other) const {
    return std::min(bottom, other.bottom) - std::max(top, other.top);
  }
  [[nodiscard]] bool meets(const Rect &other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }

  [[nodiscard]] bool holds(double x, double y) const {
    return x >= left && x < right && y >= top && y < bottom;
  }
  [[nodiscard]] bool holds(const Rect &other) const {
    return other.left >= left && other.right <= right && other.top >= top && other.bottom <= bottom;
  }

  [[nodiscard]] Rect moved(int x, int y) const { return {left + x, top + y, right + x, bottom + y}; }
  [[nodiscard]] Rect grown(double x, double y) const {
    return {left - static_cast<int>(x), top - static_cast<int>(y), right + static_cast<int>(x),
            bottom + static_cast<int>(y)};
  }
  [[nodiscard]] Rect within(const Rect &other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
  void include(const Rect &other) {
    *this = {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
             std::max(bottom, other.bottom)};
  }
};

}  // namespace gpuimg::layout
