#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>

namespace gpuimg::layout {

// How often each grey level occurs.
class Histogram {
 public:
  void add(uint8_t grey) { ++counts_[grey]; }

  // The level that `share` of all lie below, or 0 if there are none.
  [[nodiscard]] int quantile(double share) const {
    const int64_t all = std::accumulate(counts_.begin(), counts_.end(), int64_t{0});
    int64_t rank = std::llround(share * static_cast<double>(all - 1));
    int grey = 0;
    for (; all > 0 && rank >= counts_[grey]; ++grey) {
      rank -= counts_[grey];
    }
    return grey;
  }

  [[nodiscard]] double share_below(int grey) const {
    return std::accumulate(counts_.begin(), counts_.begin() + grey, 0.0) /
           std::max(std::accumulate(counts_.begin(), counts_.end(), 0.0), 1.0);
  }

 private:
  std::array<int64_t, UINT8_MAX + 1> counts_{};
};

}  // namespace gpuimg::layout
