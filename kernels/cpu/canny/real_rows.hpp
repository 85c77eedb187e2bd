#pragma once

#include "interface/jobs.hpp"

namespace gpuimg::cpu {

struct RealRow {
  float *gx;
  float *gy;
  float *magnitude;  // with a zero before and after it
};

// The row operations of Canny in floats, for this processor.
struct RealRowKernels {
  // sum += weight * value
  void (*add_scaled)(float weight, const float *value, int64_t width, float *sum);
  // sum += weight * (value - base)
  void (*add_difference)(float weight, const float *value, const float *base, int64_t width, float *sum);
  // Replaces the best gradient so far, and its magnitude, where this one is steeper.
  void (*keep_steeper)(bool l2, const float *gx, const float *gy, int64_t width, float *best_x, float *best_y,
                       float *best);
  // Writes classes as store_classes takes them.
  void (*classify)(const CannyJob &job, const float *up, RealRow row, const float *down, int64_t width,
                   int8_t *classes);
  // The frame's row for a row of the lattice; and that row's samples of its magnitudes, -1 outside the mask.
  i32 (*lattice_row)(Lattice lattice, i32 row);
  void (*sample)(const Lattice &lattice, i32 row, const float *magnitudes, const View *mask, float *samples);
};

RealRowKernels real_row_kernels();

}  // namespace gpuimg::cpu
