#pragma once

#include <algorithm>
#include <limits>

namespace gpuimg {

// Statistics of finite samples, in a form that merges without cancellation.
struct Moments {
  double count = 0;
  double mean = 0;
  double squared_deviations = 0;  // sum of (sample - mean)^2
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();

  void merge(const Moments &other) {
    if (other.count == 0) {
      return;
    }
    const double share = other.count / (count + other.count);
    const double gap = other.mean - mean;
    squared_deviations += other.squared_deviations + gap * gap * count * share;
    mean += gap * share;
    count += other.count;
    min = std::min(min, other.min);
    max = std::max(max, other.max);
  }
};

}  // namespace gpuimg
