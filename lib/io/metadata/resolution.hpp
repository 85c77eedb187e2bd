#pragma once

#include "core/sample.hpp"

namespace gpuimg {

constexpr double kMetresPerInch = 0.0254;

inline int32_t pixels_per_metre(double dpi) {
  return to_sample<int32_t>(dpi / kMetresPerInch);
}

// 300 dpi is stored as 11811 a metre, which must not come back as 299.9994.
inline double dpi_from_pixels_per_metre(int64_t stored) {
  const double dpi = static_cast<double>(stored) * kMetresPerInch;
  return pixels_per_metre(std::round(dpi)) == stored ? std::round(dpi) : dpi;
}

}  // namespace gpuimg
