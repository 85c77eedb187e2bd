// The pointwise and stencil parts of a VSNR step, a row at a time. The caller keeps the rows in cache between
// the inverse transform, these, and the forward transform; u0 and r stream from memory, which bounds the
// time.
#include "kernels/cpu/stencil.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/stencil.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpuimg::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
void project(const StencilRow<T> row) {
  const hn::CappedTag<T, 64 / sizeof(T)> d;
  const auto relaxation = hn::Set(d, row.relaxation);
  const auto beta = hn::Set(d, row.beta);
  for (int64_t x = 0; x < row.width; x += static_cast<int64_t>(hn::Lanes(d))) {
    const auto b = hn::Load(d, row.b + x);
    const auto sx =
        hn::NegMulAdd(relaxation, hn::Sub(hn::LoadU(d, row.b + x + 1), b), hn::Load(d, row.rx + x));
    const auto sy =
        hn::NegMulAdd(relaxation, hn::Sub(hn::Load(d, row.b_below + x), b), hn::Load(d, row.ry + x));
    const auto u0 = hn::Load(d, row.u0 + x);
    auto tx = hn::Add(sx, hn::Sub(hn::LoadU(d, row.u0 + x + 1), u0));
    auto ty = hn::Add(sy, hn::Sub(hn::Load(d, row.u0_below + x), u0));
    tx = hn::IfThenElseZero(hn::IsFinite(tx), tx);
    ty = hn::IfThenElseZero(hn::IsFinite(ty), ty);
    const auto length = hn::Sqrt(hn::MulAdd(tx, tx, hn::Mul(ty, ty)));
    const auto shrink = hn::Div(hn::Load(d, row.inside + x), hn::Max(hn::Set(d, 1), hn::Mul(beta, length)));
    const auto px = hn::Mul(tx, shrink);
    const auto py = hn::Mul(ty, shrink);
    const auto step_x = hn::Sub(px, sx);
    const auto step_y = hn::Sub(py, sy);
    hn::Store(hn::MulAdd(relaxation, step_x, sx), d, row.rx + x);
    hn::Store(hn::MulAdd(relaxation, step_y, sy), d, row.ry + x);
    hn::Store(hn::Add(px, step_x), d, row.qx + x);
    hn::Store(hn::Add(py, step_y), d, row.qy + x);
  }
}

// These two loops are plain enough for the compiler to vectorise for each target.
template <class T>
void divergence(const T *qx, const T *qy, const T *qy_above, int64_t width, T *HWY_RESTRICT out) {
  for (int64_t x = 0; x < width; ++x) {
    out[x] = (qx[x - 1] - qx[x]) + (qy_above[x] - qy[x]);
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
  const auto finite_or_zero = [](double value) { return std::isfinite(value) ? value : 0; };
  for (int64_t x = 0; x < row.width; ++x) {
    const double sx = row.rx[x] - row.relaxation * (row.b[x + 1] - row.b[x]);
    const double sy = row.ry[x] - row.relaxation * (row.b_below[x] - row.b[x]);
    const double tx = finite_or_zero(sx + (row.u0[x + 1] - row.u0[x]));
    const double ty = finite_or_zero(sy + (row.u0_below[x] - row.u0[x]));
    const double shrink = row.inside[x] / std::max(1.0, row.beta * std::sqrt(tx * tx + ty * ty));
    row.rx[x] = sx + row.relaxation * (tx * shrink - sx);
    row.ry[x] = sy + row.relaxation * (ty * shrink - sy);
    row.qx[x] = 2 * tx * shrink - sx;
    row.qy[x] = 2 * ty * shrink - sy;
  }
#endif
}

void divergence_f32(const float *qx, const float *qy, const float *qy_above, int64_t width, float *out) {
  divergence(qx, qy, qy_above, width, out);
}

void divergence_f64(const double *qx, const double *qy, const double *qy_above, int64_t width, double *out) {
  divergence(qx, qy, qy_above, width, out);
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
HWY_EXPORT(gain_f32);
HWY_EXPORT(gain_f64);
HWY_EXPORT(target_name);

void project_row(const StencilRow<float> &row) {
  HWY_DYNAMIC_DISPATCH(project_f32)(row);
}

void project_row(const StencilRow<double> &row) {
  HWY_DYNAMIC_DISPATCH(project_f64)(row);
}

void divergence_row(const float *qx, const float *qy, const float *qy_above, int64_t width, float *out) {
  HWY_DYNAMIC_DISPATCH(divergence_f32)(qx, qy, qy_above, width, out);
}

void divergence_row(const double *qx, const double *qy, const double *qy_above, int64_t width, double *out) {
  HWY_DYNAMIC_DISPATCH(divergence_f64)(qx, qy, qy_above, width, out);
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
