#pragma once

#include <array>
#include <vector>

#include "ocr/layout/rect.hpp"

namespace gpuimg::layout {

// A polynomial in x, which is scaled to [-1, 1] over the line.
struct Baseline {
  static constexpr int kTerms = 5;

  double centre = 0;
  double half_width = 1;
  std::array<double, kTerms> terms{};

  [[nodiscard]] double y(double x) const {
    const double u = (x - centre) / half_width;
    double sum = 0;
    for (int i = kTerms - 1; i >= 0; --i) {
      sum = sum * u + terms[i];
    }
    return sum;
  }
};

// The line that most of the letters stand on: straight unless a curve fits them much better. The letters, at
// least one, go from left to right and are about `height` high. A few of them keep close to the page's slope.
// With one term it has that slope.
Baseline fit_baseline(const std::vector<Rect> &letters, double height, double slope, int most_terms);

}  // namespace gpuimg::layout
