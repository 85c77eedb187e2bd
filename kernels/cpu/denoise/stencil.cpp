// The pointwise and stencil parts of a VSNR step, a row at a time. The caller keeps the rows in cache between
// the inverse transform, these, and the forward transform; u0 and r stream from memory, which bounds the
// time.
#include "kernels/cpu/denoise/stencil.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/denoise/stencil.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpuimg::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// s and t of one component.
template <class D, class T, class V>
HWY_INLINE void differences(D d, const StencilAxis<T> &axis, int64_t x, V u0, V b, T relaxation, V &s, V &t) {
  // Rows follow one another in memory, so this runs on into the next.
  constexpr int64_t kAhead = 4096 / sizeof(T);
  hwy::Prefetch(axis.r + x + kAhead);
  hwy::Prefetch(axis.u0_next + x + kAhead);
  s = hn::NegMulAdd(hn::Set(d, relaxation * axis.weight), hn::Sub(hn::LoadU(d, axis.b_next + x), b),
                    hn::Load(d, axis.r + x));
  t = hn::MulAdd(hn::Set(d, axis.weight), hn::Sub(hn::LoadU(d, axis.u0_next + x), u0), s);
  t = hn::IfThenElseZero(hn::IsFinite(t), t);
}

template <class D, class T, class V>
HWY_INLINE void update(D d, const StencilAxis<T> &axis, int64_t x, V s, V p, T relaxation) {
  const V step = hn::Sub(p, s);
  hn::Store(hn::MulAdd(hn::Set(d, relaxation), step, s), d, axis.r + x);
  hn::Store(hn::Mul(hn::Set(d, axis.weight), hn::Add(p, step)), d, axis.q + x);
}

// 1 / max(1, beta |t|)
template <class D, class T, class V>
HWY_INLINE V shrinkage(D d, T beta, V length_2) {
  const V one = hn::Set(d, 1);
  // On x86 one step of Newton's takes the estimate to a float's precision, in a third of a division's time.
  if constexpr (HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3 && sizeof(T) == sizeof(float)) {
    const V scaled = hn::Mul(hn::Set(d, beta), hn::Mul(hn::Set(d, beta), length_2));
    const V excess_2 = hn::Min(scaled, hn::Set(d, hwy::HighestValue<T>()));
    const V estimate = hn::ApproximateReciprocalSqrt(excess_2);
    const V error = hn::NegMulAdd(hn::Mul(excess_2, estimate), estimate, one);
    return hn::IfThenElse(hn::Gt(excess_2, one),
                          hn::MulAdd(hn::Mul(hn::Set(d, 0.5F), estimate), error, estimate), one);
  } else {
    return hn::Div(one, hn::Max(one, hn::Mul(hn::Set(d, beta), hn::Sqrt(length_2))));
  }
}

template <bool kVolume, class T>
void project_axes(const StencilRow<T> row) {
  const hn::CappedTag<T, 64 / sizeof(T)> d;
  using V = hn::Vec<decltype(d)>;
  for (int64_t x = 0; x < row.width; x += static_cast<int64_t>(hn::Lanes(d))) {
    const V u0 = hn::Load(d, row.u0 + x);
    const V b = hn::Load(d, row.b + x);
    V sx, sy, sz, tx, ty, tz;
    differences(d, row.axes[0], x, u0, b, row.relaxation, sx, tx);
    differences(d, row.axes[1], x, u0, b, row.relaxation, sy, ty);
    V length_2 = hn::MulAdd(tx, tx, hn::Mul(ty, ty));
    if constexpr (kVolume) {
      differences(d, row.axes[2], x, u0, b, row.relaxation, sz, tz);
      length_2 = hn::MulAdd(tz, tz, length_2);
    }
    const V shrink = hn::Mul(hn::Load(d, row.inside + x), shrinkage(d, row.beta, length_2));
    update(d, row.axes[0], x, sx, hn::Mul(tx, shrink), row.relaxation);
    update(d, row.axes[1], x, sy, hn::Mul(ty, shrink), row.relaxation);
    if constexpr (kVolume) {
      update(d, row.axes[2], x, sz, hn::Mul(tz, shrink), row.relaxation);
    }
  }
}

template <class T>
void project(const StencilRow<T> &row) {
  if (row.axes[2].r != nullptr) {
    project_axes<true>(row);
  } else {
    project_axes<false>(row);
  }
}

// These loops are plain enough for the compiler to vectorise for each target.
template <class T>
void divergence(const T *qx, const T *q, const T *q_before, int64_t width, T *HWY_RESTRICT out) {
  for (int64_t x = 0; x < width; ++x) {
    out[x] = ((qx[x - 1] - qx[x]) - q[x]) + q_before[x];
  }
}

template <class T>
void add(const T *q, const T *q_before, int64_t width, T *HWY_RESTRICT out) {
  for (int64_t x = 0; x < width; ++x) {
    out[x] = (out[x] - q[x]) + q_before[x];
  }
}

template <class T>
void blend(const T *in, const T *mirror, const T *weights, int64_t begin, int64_t end, T *HWY_RESTRICT out) {
  for (int64_t i = 2 * begin; i < 2 * end; i += 2) {
    const T real = in[i] - mirror[-i];
    const T imaginary = in[i + 1] + mirror[1 - i];
    out[i] = (weights[i] * real - weights[i + 1] * imaginary) + mirror[-i];
    out[i + 1] = (weights[i] * imaginary + weights[i + 1] * real) - mirror[1 - i];
  }
}

template <class T>
void multiply(const T *gain, int64_t count, T *HWY_RESTRICT values) {
  for (int64_t i = 0; i < count; ++i) {
    values[2 * i] *= gain[i];
    values[2 * i + 1] *= gain[i];
  }
}

}  // namespace

void project_f32(const StencilRow<float> &row) {
  project(row);
}

void project_f64(const StencilRow<double> &row) {
#if HWY_HAVE_FLOAT64
  project(row);
#else  // 32-bit Arm has no vectors of doubles
  const int axes = row.axes[2].r != nullptr ? 3 : 2;
  for (int64_t x = 0; x < row.width; ++x) {
    std::array<double, 3> s{};
    std::array<double, 3> t{};
    for (int a = 0; a < axes; ++a) {
      const StencilAxis<double> &axis = row.axes[a];
      s[a] = axis.r[x] - row.relaxation * axis.weight * (axis.b_next[x] - row.b[x]);
      t[a] = s[a] + axis.weight * (axis.u0_next[x] - row.u0[x]);
      t[a] = std::isfinite(t[a]) ? t[a] : 0;
    }
    const double length = std::sqrt(t[0] * t[0] + t[1] * t[1] + t[2] * t[2]);
    const double shrink = row.inside[x] / std::max(1.0, row.beta * length);
    for (int a = 0; a < axes; ++a) {
      row.axes[a].r[x] = s[a] + row.relaxation * (t[a] * shrink - s[a]);
      row.axes[a].q[x] = row.axes[a].weight * (2 * t[a] * shrink - s[a]);
    }
  }
#endif
}

void divergence_f32(const float *qx, const float *q, const float *q_before, int64_t width, float *out) {
  divergence(qx, q, q_before, width, out);
}

void divergence_f64(const double *qx, const double *q, const double *q_before, int64_t width, double *out) {
  divergence(qx, q, q_before, width, out);
}

void add_f32(const float *q, const float *q_before, int64_t width, float *out) {
  add(q, q_before, width, out);
}

void add_f64(const double *q, const double *q_before, int64_t width, double *out) {
  add(q, q_before, width, out);
}

void blend_f32(const float *in, const float *mirror, const float *weights, int64_t count, float *out) {
  int64_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::ScalableTag<float> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const auto conjugate = hn::OddEven(hn::Set(d, -1), hn::Set(d, 1));
  for (; i + lanes <= 2 * count; i += lanes) {
    const auto c = hn::Mul(conjugate, hn::Reverse2(d, hn::Reverse(d, hn::LoadU(d, mirror + 2 - lanes - i))));
    const auto gap = hn::Sub(hn::LoadU(d, in + i), c);
    const auto weight = hn::LoadU(d, weights + i);
    const auto turned = hn::Mul(conjugate, hn::Reverse2(d, gap));
    hn::StoreU(hn::NegMulAdd(hn::DupOdd(weight), turned, hn::MulAdd(hn::DupEven(weight), gap, c)), d,
               out + i);
  }
#endif
  blend(in, mirror, weights, i / 2, count, out);
}

void blend_f64(const double *in, const double *mirror, const double *weights, int64_t count, double *out) {
  blend(in, mirror, weights, 0, count, out);
}

void gain_f32(const float *gain, int64_t count, float *values) {
  multiply(gain, count, values);
}

void gain_f64(const double *gain, int64_t count, double *values) {
  multiply(gain, count, values);
}

const char *target_name() {
  return hwy::TargetName(HWY_TARGET);
}

}  // namespace gpuimg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpuimg::cpu {

HWY_EXPORT(project_f32);
HWY_EXPORT(project_f64);
HWY_EXPORT(divergence_f32);
HWY_EXPORT(divergence_f64);
HWY_EXPORT(add_f32);
HWY_EXPORT(add_f64);
HWY_EXPORT(blend_f32);
HWY_EXPORT(blend_f64);
HWY_EXPORT(gain_f32);
HWY_EXPORT(gain_f64);
HWY_EXPORT(target_name);

void project_row(const StencilRow<float> &row) {
  HWY_DYNAMIC_DISPATCH(project_f32)(row);
}

void project_row(const StencilRow<double> &row) {
  HWY_DYNAMIC_DISPATCH(project_f64)(row);
}

void divergence_row(const float *qx, const float *q, const float *q_before, int64_t width, float *out) {
  HWY_DYNAMIC_DISPATCH(divergence_f32)(qx, q, q_before, width, out);
}

void divergence_row(const double *qx, const double *q, const double *q_before, int64_t width, double *out) {
  HWY_DYNAMIC_DISPATCH(divergence_f64)(qx, q, q_before, width, out);
}

void add_difference(const float *q, const float *q_before, int64_t width, float *out) {
  HWY_DYNAMIC_DISPATCH(add_f32)(q, q_before, width, out);
}

void add_difference(const double *q, const double *q_before, int64_t width, double *out) {
  HWY_DYNAMIC_DISPATCH(add_f64)(q, q_before, width, out);
}

void blend_with_mirror(const float *in, const float *mirror, const float *weights, int64_t count,
                       float *out) {
  HWY_DYNAMIC_DISPATCH(blend_f32)(in, mirror, weights, count, out);
}

void blend_with_mirror(const double *in, const double *mirror, const double *weights, int64_t count,
                       double *out) {
  HWY_DYNAMIC_DISPATCH(blend_f64)(in, mirror, weights, count, out);
}

void apply_gain(const float *gain, int64_t count, float *values) {
  HWY_DYNAMIC_DISPATCH(gain_f32)(gain, count, values);
}

void apply_gain(const double *gain, int64_t count, double *values) {
  HWY_DYNAMIC_DISPATCH(gain_f64)(gain, count, values);
}

const char *vector_target_name() {
  return HWY_DYNAMIC_DISPATCH(target_name)();
}

}  // namespace gpuimg::cpu
#endif
