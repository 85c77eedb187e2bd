#include "denoise/automatic/patch.hpp"

#include <tuple>
#include <utility>

namespace gpuimg::vsnr {

// Batcher's merge exchange, on whole rows: without branches, many columns are sorted at once.
std::vector<float> column_medians(Patch patch, int64_t least_count) {
  const int64_t width = patch.width;
  std::vector<int> counts(width);
  for (int64_t y = 0; y < patch.height; ++y) {
    float *row = patch.row(y);
    for (int64_t x = 0; x < width; ++x) {
      counts[x] += std::isnan(row[x]) ? 0 : 1;
      row[x] = std::isnan(row[x]) ? INFINITY : row[x];
    }
  }
  const auto order = [width](float *low, float *high) {
    for (int64_t x = 0; x < width; ++x) {
      std::tie(low[x], high[x]) = std::pair(std::min(low[x], high[x]), std::max(low[x], high[x]));
    }
  };
  const auto half = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(patch.height)) / 2);
  for (int64_t bit = half; bit > 0; bit /= 2) {
    for (int64_t span = 2 * half; span > bit; span /= 2) {
      const int64_t away = span > half ? bit : span - bit;
      for (int64_t y = 0; y + away < patch.height; ++y) {
        if ((y & bit) == (span > half ? 0 : bit)) {
          order(patch.row(y), patch.row(y + away));
        }
      }
    }
  }
  std::vector<float> medians(width);
  for (int64_t x = 0; x < width; ++x) {
    medians[x] = counts[x] >= least_count ? patch.row(counts[x] / 2)[x] : NAN;
  }
  return medians;
}

}  // namespace gpuimg::vsnr
