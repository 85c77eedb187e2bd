#pragma once

#include <vector>

#include "denoise/grid.hpp"

namespace gpuimg::vsnr {

// The part of a kernel that holds its non-zero samples: its place does not change its power spectrum.
// On a 2-D grid, the powers of its slices add up.
struct Kernel {
  Point size = {1, 1, 1};
  std::vector<double> samples = {0};

  [[nodiscard]] View view() const {
    return View::packed(const_cast<double *>(samples.data()), SampleType::f64, size[0], size[1], 1, size[2]);
  }
  bool operator==(const Kernel &) const = default;
};

// From one channel in host memory.
Kernel read_kernel(const View &psi);

// The kernel whose power spectrum is that of the noise in `sample`, as the curve gives it and divided by
// `scale`. Only as much of the sample is used as fits into `largest`.
Kernel kernel_of_sample(const View &sample, const Point &largest, const SampleCurve &curve, double scale);

}  // namespace gpuimg::vsnr
