#pragma once

#include "interface/jobs.hpp"
#include "kernels/cpu/canny/row_ring.hpp"

namespace gpuimg::cpu {

// One channel of an 8-bit frame, blurred in fixed point a row at a time. docs/internals/canny.md has the
// arithmetic.
struct FixedBlurRows {
  // Both arguments must outlast the rows.
  void start(const FixedBlur &weights, const View &pixels);
  // Row y with so many bits after the point, at most 8. y must not fall between calls.
  void blur_row(int64_t y, int fraction_bits, uint16_t *to);

  const FixedBlur *blur = nullptr;
  View channel;
  RowRing<uint16_t> sources;
  RowRing<uint16_t> half_blurred;
};

}  // namespace gpuimg::cpu
