// The row operations of Canny in floats, as plain loops that the compiler vectorises for each target. This
// file is compiled without contraction, so that it gets the bits that the GPUs get.
#include "kernels/cpu/canny/real_rows.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/canny/real_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpuimg::cpu::HWY_NAMESPACE {
namespace {

using std::fabs;
#define FUNCTION HWY_INLINE HWY_MAYBE_UNUSED
#define MULTIPLY(a, b) ((a) * (b))
#include "kernels/common/canny/real_rules.h"
#undef FUNCTION
#undef MULTIPLY

void add_scaled(float weight, const float *value, int64_t width, float *HWY_RESTRICT sum) {
  for (int64_t x = 0; x < width; ++x) {
    sum[x] += weight * value[x];
  }
}

void add_difference(float weight, const float *value, const float *base, int64_t width,
                    float *HWY_RESTRICT sum) {
  for (int64_t x = 0; x < width; ++x) {
    sum[x] += weight * (value[x] - base[x]);
  }
}

void keep_steeper(bool l2, const float *gx, const float *gy, int64_t width, float *HWY_RESTRICT best_x,
                  float *HWY_RESTRICT best_y, float *HWY_RESTRICT best) {
  for (int64_t x = 0; x < width; ++x) {
    const float usable_x = usable_component(gx[x], gy[x]);
    const float usable_y = usable_component(gy[x], gx[x]);
    const float magnitude = real_magnitude(usable_x, usable_y, l2);
    const float holder_x = best_x[x];
    const float holder_y = best_y[x];
    const float holder = best[x];
    best_x[x] = magnitude > holder ? usable_x : holder_x;
    best_y[x] = magnitude > holder ? usable_y : holder_y;
    best[x] = std::max(holder, magnitude);
  }
}

template <bool kInterpolate>
void classify_by(const CannyJob &job, const float *up, const RealRow row, const float *down, int64_t width,
                 int8_t *HWY_RESTRICT classes) {
  const float low = job.real_low;
  const float high = job.real_high;
  const float *middle = row.magnitude;
  for (int64_t x = 0; x < width; ++x) {
    const std::array m = {up[x - 1],     up[x],       up[x + 1], middle[x - 1], middle[x],
                          middle[x + 1], down[x - 1], down[x],   down[x + 1]};
    const int ridge = kInterpolate ? is_interpolated_ridge(m.data(), row.gx[x], row.gy[x])
                                   : is_nearest_ridge(m.data(), row.gx[x], row.gy[x]);
    classes[x] = static_cast<int8_t>(-(ridge & (m[4] > low)) - (ridge & (m[4] > high)));
  }
}

void classify(const CannyJob &job, const float *up, RealRow row, const float *down, int64_t width,
              int8_t *classes) {
  (job.blur ? classify_by<true> : classify_by<false>)(job, up, row, down, width, classes);
}

void sample(const Lattice &lattice, i32 row, const float *magnitudes, const View *mask, float *samples) {
  for (i32 column = 0; column < lattice.columns; ++column) {
    const i32 x = lattice_column(lattice, column, row);
    const bool allowed = mask == nullptr || *mask->at<uint8_t>(x, lattice_row(lattice, row)) != 0;
    samples[column] = allowed ? magnitudes[x] : -1;
  }
}

}  // namespace

RealRowKernels real_row_kernels() {
  return {add_scaled, add_difference, keep_steeper, classify, lattice_row, sample};
}

}  // namespace gpuimg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpuimg::cpu {

HWY_EXPORT(real_row_kernels);

RealRowKernels real_row_kernels() {
  return HWY_DYNAMIC_DISPATCH(real_row_kernels)();
}

}  // namespace gpuimg::cpu
#endif
