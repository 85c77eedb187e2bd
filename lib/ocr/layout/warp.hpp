#pragma once

#include <vector>

#include "ocr/layout/rect.hpp"

namespace gpuimg::layout {

// The slope of a line of text at a place on the page.
struct SlopeSample {
  double x = 0;
  double y = 0;
  double slope = 0;
  double weight = 0;
};

// How a page's lines depart from the level: by its skew, and by the curve of a book's page or a camera's
// view.
class Warp {
 public:
  explicit Warp(double skew) : skew_(skew) {}

  // Takes on the curves that the samples show, and returns whether there are any to speak of. `size` is the
  // letters' height.
  bool bend(const std::vector<SlopeSample> &samples, double size);

  // Where a box would lie if the lines were level.
  [[nodiscard]] Rect level(const Rect &box) const {
    const auto x = static_cast<int>(skew_ * box.centre_y());
    const auto y = static_cast<int>(fall(box.centre_x(), box.centre_y()));
    return {box.left + x, box.top - y, box.right + x, box.bottom - y};
  }

  // The mean slope of a line that fills `box`.
  [[nodiscard]] double slope_in(const Rect &box) const {
    return (fall(box.right, box.centre_y()) - fall(box.left, box.centre_y())) / box.width();
  }

 private:
  [[nodiscard]] double fall(double x, double y) const { return skew_ * x + (sags_.empty() ? 0 : sag(x, y)); }
  [[nodiscard]] double sag(double x, double y) const;

  double skew_;
  double cell_ = 0;
  size_t columns_ = 0;
  std::vector<double> sags_;  // at the corners of square cells, row by row
};

}  // namespace gpuimg::layout
