#pragma once

#include <cmath>
#include <string>

#include "core/error.hpp"

namespace gpuimg {

// Two significant digits: "0.052 ms", "340 ms", "1.2 s".
inline std::string duration_text(double ms) {
  const double value = ms >= 1000 ? ms / 1000 : std::max(ms, 1e-3);
  const double unit = std::pow(10, std::floor(std::log10(value)) - 1);
  return join(std::round(value / unit) * unit, ms >= 1000 ? " s" : " ms");
}

}  // namespace gpuimg
