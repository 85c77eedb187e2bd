// Where a page's lines are: what page analysis hands to the recogniser.
#pragma once

#include <algorithm>
#include <array>
#include <variant>
#include <vector>

#include "core/bitmap.hpp"
#include "core/image.hpp"
#include "core/text.hpp"

namespace gpuimg {

// A page's pixels: black and white, or packed 8-bit grey.
using Scan = std::variant<Bitmap, Image>;

// A line of text that runs from left to right in a scan. Lengths are in that scan's pixels, whose
// top left one covers [0, 1) x [0, 1).
struct TextLine {
  static constexpr int kKnots = 9;

  // The strip that the network sees. It may reach past the scan, whose edge pixels then repeat.
  int64_t left = 0;
  int64_t width = 0;
  std::array<float, kKnots> baseline{};  // its y at even steps from left to left + width
  float above = 0;                       // how far the strip reaches from the baseline
  float below = 0;

  float x_height = 0;
  float ascent = 0;   // above the x-height
  float descent = 0;  // below the baseline
  // The boxes of the line's connected pieces of ink, by their left edges. Word boxes are made of them.
  std::vector<Box> marks;
  bool continues_line = false;  // the next piece of the line before it, read on its own
  bool starts_block = false;
  bool starts_paragraph = false;

  // Beyond the strip's ends the outer pieces go on straight.
  [[nodiscard]] float baseline_at(double x) const {
    const double place = (x - static_cast<double>(left)) / static_cast<double>(width) * (kKnots - 1);
    const auto knot = static_cast<size_t>(std::clamp(place, 0.0, kKnots - 2.0));
    const auto share = static_cast<float>(place - static_cast<double>(knot));
    return baseline[knot] + share * (baseline[knot + 1] - baseline[knot]);
  }
};

// (x, y) becomes (xx x + xy y + x0, yx x + yy y + y0).
struct Affine {
  double xx = 1;
  double xy = 0;
  double x0 = 0;
  double yx = 0;
  double yy = 1;
  double y0 = 0;

  [[nodiscard]] double x(double from_x, double from_y) const { return xx * from_x + xy * from_y + x0; }
  [[nodiscard]] double y(double from_x, double from_y) const { return yx * from_x + yy * from_y + y0; }
};

}  // namespace gpuimg
