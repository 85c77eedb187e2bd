#pragma once

#include <algorithm>
#include <cmath>

#include "ocr/layout/boxes.hpp"

namespace gpuimg::layout {

// The area that a line's ink takes up. Of a slanted line, that is much less than its box.
class Footprint {
 public:
  explicit Footprint(const Rect &box) : box_(box), height_(box.height()) {}

  // Without the part of a mark that reaches into the next line.
  explicit Footprint(const TextLine &line) : Footprint(ink_box(line)) {
    const double lowest = *std::max_element(line.baseline.begin(), line.baseline.end()) + line.descent;
    box_.bottom = std::clamp(static_cast<int>(std::ceil(lowest)) + 1, box_.top + 1, box_.bottom);
    height_ = box_.height();
    const double fall = line.baseline.back() - line.baseline.front();
    if (std::abs(fall) > line.x_height) {
      slope_ = fall / static_cast<double>(line.width);
      height_ = std::min(height_, (line.ascent + line.x_height + line.descent) * std::hypot(1.0, slope_));
    }
  }

  [[nodiscard]] const Rect &box() const { return box_; }
  [[nodiscard]] double height() const { return height_; }
  [[nodiscard]] double area() const { return box_.width() * height_; }

  // It is first grown by `slack` at its ends, and by half of that above and below.
  [[nodiscard]] bool holds(double x, double y, double slack = 0) const {
    return box_.grown(slack, slack / 2).holds(x, y) && std::abs(y - middle_at(x)) <= (height_ + slack) / 2;
  }

  [[nodiscard]] double common_area(const Footprint &other) const {
    const Rect both = box_.within(other.box_);
    const double apart = std::abs(middle_at(both.centre_x()) - other.middle_at(both.centre_x()));
    return std::max(both.width(), 0) *
           std::clamp((height_ + other.height_) / 2 - apart, 0.0, std::min(height_, other.height_));
  }

 private:
  [[nodiscard]] double middle_at(double x) const { return box_.centre_y() + slope_ * (x - box_.centre_x()); }

  Rect box_;
  double height_;
  double slope_ = 0;
};

}  // namespace gpuimg::layout
