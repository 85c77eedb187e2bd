#pragma once

#include <cmath>
#include <numbers>

namespace gpuimg::vsnr {

// Stripes as they lie in the plane, or in its transpose, where they are within 45 degrees of vertical.
struct Direction {
  bool turned = false;
  double slope = 0;  // pixels across for each pixel along

  // As a Gabor filter's: 0 is vertical and 90 horizontal.
  static Direction of_degrees(double degrees) {
    const double angle = std::remainder(degrees, 180);
    const bool turned = std::abs(angle) > 45;
    return {turned,
            std::tan((turned ? std::remainder(angle - 90, 180) : -angle) * std::numbers::pi / 180) + 0.0};
  }

  // To a hundredth.
  [[nodiscard]] double degrees() const {
    const double lean = std::round(std::atan(slope) * 18000 / std::numbers::pi);
    return (turned ? lean + (lean > 0 ? -9000 : 9000) : -lean) / 100 + 0.0;
  }
};

inline double degrees_between(double a, double b) {
  return std::abs(std::remainder(a - b, 180));
}

}  // namespace gpuimg::vsnr
