#include "denoise/grid.hpp"

namespace gpuimg {
namespace {

constexpr int64_t kLeastPad = 64;
constexpr int64_t kGridMultiple = 16;  // which the GPUs' own transforms need

bool has_only_small_factors(int64_t size) {
  for (const int64_t factor : {2, 3, 5, 7}) {
    while (size % factor == 0) {
      size /= factor;
    }
  }
  return size == 1;
}

}  // namespace

Axis make_axis(int64_t pixels, bool periodic) {
  if (periodic) {
    // Not every FFT library takes a length of 1. Two copies of the pixel pose the same problem.
    const int64_t grid = std::max<int64_t>(pixels, 2);
    return {{grid, 0, grid}, pixels};
  }
  // The pad is left out of the total variation, so of the mirrored pixels only the first, which repeats
  // the edge, is ever read.
  int64_t grid = round_up(pixels + kLeastPad, kGridMultiple);
  while (!has_only_small_factors(grid)) {
    grid += kGridMultiple;
  }
  return {{grid, (grid - pixels) / 2, pixels}, grid};
}

}  // namespace gpuimg
