#pragma once

#include <cstdint>

namespace gpuimg::cpu {

// Every row here is aligned, and has this many elements of room before and after it.
constexpr int64_t kRowMargin = 16;

// One row of a step, in the terms of DenoiseJob. u0 and b repeat their first element at [width].
template <class T>
struct StencilRow {
  const T *u0;
  const T *u0_below;
  const T *b;
  const T *b_below;
  const T *inside;  // 1 where the pixel counts in the total variation, else 0
  T *rx;            // updated
  T *ry;
  T *qx;  // receives 2p - s
  T *qy;
  int64_t width;
  T beta;
  T relaxation;
};

void project_row(const StencilRow<float> &row);
void project_row(const StencilRow<double> &row);

// out = D^T q. qx repeats its last element at [-1].
void divergence_row(const float *qx, const float *qy, const float *qy_above, int64_t width, float *out);
void divergence_row(const double *qx, const double *qy, const double *qy_above, int64_t width, double *out);

// Multiplies `count` complex values by real gains.
void apply_gain(const float *gain, int64_t count, float *values);
void apply_gain(const double *gain, int64_t count, double *values);

// The instruction set that the kernels use on this processor.
const char *vector_target_name();

}  // namespace gpuimg::cpu
