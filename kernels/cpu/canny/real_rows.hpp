#pragma once

#include "interface/jobs.hpp"
#include "kernels/cpu/canny/thinned_row.hpp"

namespace gpuimg::cpu {

struct RealRow {
  float *gx;
  float *gy;
  float *magnitude;

  [[nodiscard]] RealRow from(int64_t x) const { return {gx + x, gy + x, magnitude + x}; }
};

// The row operations that take and thin gradients in floats, for this processor.
struct RealRowKernels {
  // From a row for each tap, with the border replicated. `spare` is two rows of scratch. With `is_bounded`,
  // the caller knows that no gradient is too large or too small to use.
  void (*correlate)(const CannyJob &job, const float *const *rows, bool is_bounded, int64_t width,
                    RealRow spare, RealRow to);
  void (*take_gradients)(bool l2, const float *gx, const float *gy, int64_t width, RealRow to);
  // Ties go to `best`.
  void (*keep_steeper)(RealRow later, int64_t width, RealRow best);
  // `up` and `down` are the magnitudes of the rows around it.
  void (*thin)(const CannyJob &job, const float *up, RealRow row, const float *down, const ThinnedRow &to);
};

RealRowKernels real_row_kernels();

}  // namespace gpuimg::cpu
