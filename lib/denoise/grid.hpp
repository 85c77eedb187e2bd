#pragma once

#include "backends/jobs.hpp"

namespace gpuimg {

// One axis of the problem: how it is stored, and after how many pixels it repeats.
struct Axis {
  GridAxis layout;
  int64_t period = 0;

  bool operator==(const Axis &) const = default;
};

// The size of the pad moves the result by up to 1e-2 of the range, so this one rule serves every device.
Axis make_axis(int64_t pixels, bool periodic);

}  // namespace gpuimg
