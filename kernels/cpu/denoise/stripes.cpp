// Compiles kernels/common/stripes for each vector unit. `lanes` is a vector of neighbours along x; the last
// one of a row reaches into the padding of the pitch.
#include "kernels/cpu/denoise/stripes.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/denoise/stripes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// After highway.h.
#include <hwy/contrib/math/math-inl.h>

#undef FUNCTION
#define FUNCTION HWY_INLINE
#define GLOBAL
#define UNROLL _Pragma("GCC unroll 32")
#define UNROLL_BY_4
#define LANES(value) (static_cast<float>(value) - lanes{})
#define LOAD load_lanes
#define STORE store_lanes
#define IS_NUMBER(value) ((value) <= LANES(INFINITY))
#define STRIPE_KERNEL(name, Parameters, step)                                        \
  FUNCTION void name##_at(Parameters p, i32 x, i32 y, float *from, float *to);       \
  void name(const StripeRows &rows) {                                                \
    const Parameters parameters = *static_cast<const Parameters *>(rows.parameters); \
    for (i32 y = rows.first; y < rows.end; ++y) {                                    \
      for (i32 x = 0; x < rows.columns; x += (step)) {                               \
        name##_at(parameters, x, y, rows.from, rows.to);                             \
      }                                                                              \
    }                                                                                \
  }                                                                                  \
  FUNCTION void name##_at(Parameters p, i32 x, i32 y, float *from, float *to)
#define LANE_KERNEL(name, Parameters) STRIPE_KERNEL(name, Parameters, kLanes)
#define POINT_KERNEL(name, Parameters) STRIPE_KERNEL(name, Parameters, 1)
#define GPUIMG_STRIPE_CASE(name, program) \
  case StripeKernel::name:                \
    return name(rows);

HWY_BEFORE_NAMESPACE();
namespace gpuimg::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kLanes = HWY_ARCH_X86 && HWY_MAX_BYTES >= 32 && HWY_TARGET <= HWY_AVX2 ? 8 : 4;
using lanes = float __attribute__((vector_size(kLanes * sizeof(float))));

FUNCTION lanes load_lanes(const float *at) {
  lanes values;
  std::memcpy(&values, at, sizeof values);
  return values;
}

FUNCTION void store_lanes(float *at, lanes values) {
  std::memcpy(at, &values, sizeof values);
}

HWY_NOINLINE void copy_within(const float *row, i32 x, i32 first, i32 end, float *values) {
  for (i32 i = 0; i < kLanes; ++i) {
    values[i] = x + i >= first && x + i < end ? row[x + i] : NAN;
  }
}

FUNCTION lanes load_within(const float *row, i32 x, i32 first, i32 end) {
  if (HWY_LIKELY(x >= first && x + kLanes <= end)) {
    return load_lanes(row + x);
  }
  float values[kLanes];
  copy_within(row, x, first, end, values);
  return load_lanes(values);
}

FUNCTION lanes load_mirrored(const float *row, i32 x, i32 width) {
  if (HWY_LIKELY(x >= 0 && x + kLanes <= width)) {
    return load_lanes(row + x);
  }
  float values[kLanes];
  for (i32 at = x; at < x + kLanes; ++at) {
    values[at - x] = row[std::max(at < 0 ? -1 - at : std::min(at, 2 * width - 1 - at), 0)];
  }
  return load_lanes(values);
}

// A NaN in `a` gives `b`.
FUNCTION lanes fmin(lanes a, lanes b) {
  return a < b ? a : b;
}

FUNCTION lanes fmax(lanes a, lanes b) {
  return a > b ? a : b;
}

FUNCTION lanes fabs(lanes value) {
  return fmax(value, -value);
}

template <bool kIsLog>
FUNCTION lanes log_or_exp(lanes values) {
  const hn::CappedTag<float, kLanes> d;
  float each[kLanes];
  store_lanes(each, values);
  for (size_t i = 0; i < kLanes; i += hn::Lanes(d)) {
    hn::StoreU(kIsLog ? hn::Log(d, hn::LoadU(d, each + i)) : hn::Exp(d, hn::LoadU(d, each + i)), d, each + i);
  }
  return load_lanes(each);
}

FUNCTION lanes log(lanes values) {
  return log_or_exp<true>(values);
}

FUNCTION lanes exp(lanes values) {
  return log_or_exp<false>(values);
}

FUNCTION float cosine(float angle) {
  return std::cos(angle);
}

// Each file uses those before it.
// clang-format off
#include "kernels/common/stripes/planes.cl"
#include "kernels/common/stripes/objects.cl"
#include "kernels/common/stripes/lines.cl"
#include "kernels/common/stripes/shadows.cl"
// clang-format on

}  // namespace

void run_kernel(StripeKernel kernel, const StripeRows &rows) {
  switch (kernel) { GPUIMG_STRIPE_KERNELS(GPUIMG_STRIPE_CASE) }
}

}  // namespace gpuimg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpuimg::cpu {

HWY_EXPORT(run_kernel);

void run_stripe_kernel(StripeKernel kernel, const StripeRows &rows) {
  HWY_DYNAMIC_DISPATCH(run_kernel)(kernel, rows);
}

}  // namespace gpuimg::cpu
#endif
