#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace gpuimg {

// The value that `share` of the values lie below, or 0 if there are none. Reorders them.
template <class Values>
double quantile(Values &&values, double share) {
  if (values.empty()) {
    return 0;
  }
  const auto rank = std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return static_cast<double>(values[rank]);
}

template <class Values>
double median(Values &&values) {
  return quantile(values, 0.5);
}

// Of (value, weight) pairs; 0 if there are none.
inline double weighted_median(std::vector<std::pair<double, double>> values) {
  std::sort(values.begin(), values.end());
  double rest = 0;
  for (const auto &[value, weight] : values) {
    rest += weight / 2;
  }
  for (const auto &[value, weight] : values) {
    rest -= weight;
    if (rest <= 0) {
      return value;
    }
  }
  return 0;
}

}  // namespace gpuimg
