#pragma once

#include <span>

#include "interface/jobs.hpp"
#include "kernels/cpu/canny/row_ring.hpp"

namespace gpuimg::cpu {

// A row of neighbours in a blur, and their weight.
struct Tap {
  const float *row;
  float weight;
};

// The row operations that read samples as floats and blur them, for this processor.
struct RealBlurKernels {
  void (*read)(const View &channel, int64_t y, float *to);
  void (*read_256ths)(const uint16_t *from, int64_t width, float *to);
  void (*blur_down)(const float *own, std::span<const Tap> taps, float scale, int64_t width, float *to);
  // `weights` are those at the distances from 1 on. `row` has that many samples of any value on either side.
  void (*blur_along)(const float *row, std::span<const float> weights, const float *scales, int64_t width,
                     float *to);
};

RealBlurKernels real_blur_kernels();

}  // namespace gpuimg::cpu
