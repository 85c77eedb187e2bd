#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "core/affine.hpp"

namespace gpuimg {

// In a PDF page's own units, which count upwards. The default one is empty, and adds nothing to a union.
struct PdfRectangle {
  double left = HUGE_VAL;
  double bottom = HUGE_VAL;
  double right = -HUGE_VAL;
  double top = -HUGE_VAL;

  bool operator==(const PdfRectangle &) const = default;

  [[nodiscard]] double width() const { return right > left ? right - left : 0; }
  [[nodiscard]] double height() const { return top > bottom ? top - bottom : 0; }
  [[nodiscard]] double shorter_side() const { return std::min(width(), height()); }
  [[nodiscard]] double longer_side() const { return std::max(width(), height()); }
  [[nodiscard]] double area() const { return width() * height(); }
  [[nodiscard]] bool is_empty() const { return !(right > left && top > bottom); }

  [[nodiscard]] bool contains(const PdfRectangle &other) const {
    return left <= other.left && bottom <= other.bottom && right >= other.right && top >= other.top;
  }

  [[nodiscard]] PdfRectangle grown(double across, double up) const {
    return {left - across, bottom - up, right + across, top + up};
  }
  [[nodiscard]] PdfRectangle grown(double margin) const { return grown(margin, margin); }
};

inline PdfRectangle overlap(const PdfRectangle &a, const PdfRectangle &b) {
  return {std::max(a.left, b.left), std::max(a.bottom, b.bottom), std::min(a.right, b.right),
          std::min(a.top, b.top)};
}

inline PdfRectangle around(const PdfRectangle &a, const PdfRectangle &b) {
  return {std::min(a.left, b.left), std::min(a.bottom, b.bottom), std::max(a.right, b.right),
          std::max(a.top, b.top)};
}

inline PdfRectangle around(std::span<const PdfRectangle> boxes) {
  PdfRectangle whole;
  for (const PdfRectangle &box : boxes) {
    whole = around(whole, box);
  }
  return whole;
}

inline bool meets_any(const PdfRectangle &box, std::span<const PdfRectangle> others) {
  return std::any_of(others.begin(), others.end(),
                     [&](const PdfRectangle &other) { return !overlap(box, other).is_empty(); });
}

inline PdfRectangle mapped_point(const Affine &map, double x, double y) {
  return {map.x(x, y), map.y(x, y), map.x(x, y), map.y(x, y)};
}

// The upright rectangle around the mapped corners.
inline PdfRectangle mapped(const Affine &map, const PdfRectangle &box) {
  return around(around(mapped_point(map, box.left, box.bottom), mapped_point(map, box.right, box.bottom)),
                around(mapped_point(map, box.left, box.top), mapped_point(map, box.right, box.top)));
}

}  // namespace gpuimg
