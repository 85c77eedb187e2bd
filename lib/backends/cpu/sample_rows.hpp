#pragma once

#include <vector>

#include "kernels/cpu/canny/fixed_blur.hpp"
#include "kernels/cpu/canny/real_blur.hpp"

namespace gpuimg::cpu {

// One channel of a frame as rows of floats, blurred if the job says so. Only a few rows are kept, so that the
// blur never leaves the cache.
class SampleRows {
 public:
  void start(const CannyJob &job, const View &channel);

  // Points at the job's taps of rows around y, with the border replicated. y must not fall between calls.
  void around(int64_t y, const float **rows);

 private:
  void blur_fixed(int64_t y, float *row);
  void blur_reals(int64_t y, float *row);

  RealBlurKernels kernels_{};
  const CannyJob *job_ = nullptr;
  View channel_;
  RowRing<float> results_;
  FixedBlurRows fixed_blur_;
  RowRing<uint16_t> fixed_;
  RowRing<float> sources_;
  RowRing<float> half_blurred_;
  std::vector<Tap> taps_;
  std::vector<float> scales_;
};

}  // namespace gpuimg::cpu
