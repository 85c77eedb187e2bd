#pragma once

#include <array>
#include <cstdint>

namespace gpuimg::cpu {

// Every row here is aligned, and has this many elements of room after it.
constexpr int64_t kRowMargin = 16;

// One component of a row's gradient.
template <class T>
struct StencilAxis {
  const T *u0_next;  // the neighbours along this axis; need not be aligned
  const T *b_next;
  T *r;      // updated
  T *q;      // receives (2p - s) / h
  T weight;  // 1 / h
};

// One row of a step, in the terms of DenoiseJob.
template <class T>
struct StencilRow {
  const T *u0;
  const T *b;
  const T *inside;                     // 1 where the pixel counts in the total variation, else 0
  std::array<StencilAxis<T>, 3> axes;  // the last is all null in 2-D
  int64_t width;
  T beta;
  T relaxation;
};

void project_row(const StencilRow<float> &row);
void project_row(const StencilRow<double> &row);

// out = ((qx[x - 1] - qx[x]) - q[x]) + q_before[x]: two components of D^T q. qx repeats its last element at
// [-1].
void divergence_row(const float *qx, const float *q, const float *q_before, int64_t width, float *out);
void divergence_row(const double *qx, const double *q, const double *q_before, int64_t width, double *out);

// out = (out - q[x]) + q_before[x]: one more.
void add_difference(const float *q, const float *q_before, int64_t width, float *out);
void add_difference(const double *q, const double *q_before, int64_t width, double *out);

// For `count` complex values, which need not be aligned: out[k] = c + weights[k] (in[k] - c), where c is the
// conjugate of mirror[-k].
void blend_with_mirror(const float *in, const float *mirror, const float *weights, int64_t count, float *out);
void blend_with_mirror(const double *in, const double *mirror, const double *weights, int64_t count,
                       double *out);

// Multiplies `count` complex values by real gains.
void apply_gain(const float *gain, int64_t count, float *values);
void apply_gain(const double *gain, int64_t count, double *values);

// The instruction set that the kernels use on this processor.
const char *vector_target_name();

}  // namespace gpuimg::cpu
