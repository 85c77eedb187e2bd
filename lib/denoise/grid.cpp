#include "denoise/grid.hpp"

namespace gpuimg::vsnr {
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

Axis make_axis(int64_t pixels, bool periodic) {
  if (periodic) {
    // Not every FFT library takes a length of 1. Two copies of the pixel pose the same problem.
    const int64_t grid = std::max<int64_t>(pixels, 2);
    return {{grid, 0, grid}, pixels};
  }
  // The pad is left out of the total variation, so of the mirrored pixels only the first, which repeats
  // the edge, is ever read.
  const int64_t grid = fast_size(pixels + kLeastPad);
  return {{grid, (grid - pixels) / 2, pixels}, grid};
}

}  // namespace

int64_t fast_size(int64_t least) {
  int64_t size = round_up(least, kGridMultiple);
  while (!has_only_small_factors(size)) {
    size += kGridMultiple;
  }
  return size;
}

int64_t fast_size_within(int64_t most) {
  int64_t size = most;
  while (!has_only_small_factors(size)) {
    --size;
  }
  return size;
}

Grid make_grid(const Point &size, bool periodic) {
  return {{make_axis(size[0], periodic), make_axis(size[1], periodic),
           size[2] > 1 ? make_axis(size[2], periodic) : Axis{}}};
}

}  // namespace gpuimg::vsnr
