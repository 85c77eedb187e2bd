#pragma once

#include <array>
#include <vector>

#include "backends/cpu/sample_rows.hpp"
#include "kernels/cpu/canny/real_rows.hpp"

namespace gpuimg::cpu {

// One thread's means to take a frame's gradients in floats. It keeps its memory from one frame to the next.
class RealGradients {
 public:
  // Steps 1 to 4 of Canny, as thin_band.
  void thin(const CannyJob &job, const View &frame, Band band, const BitPlanes &planes,
            const View *soon_written);

  // Must come before row() and sample(), which then go from the top down. Both arguments must outlast them.
  void start(const CannyJob &job, const View &frame);
  // Its magnitudes are zero outside the frame. They last for two more rows, and the components for one.
  RealRow row(int64_t y);
  // A lattice's row of magnitudes, with -1 outside the mask.
  void sample(const Lattice &lattice, i32 row_of_lattice, float *samples);

 private:
  RealRowKernels kernels_{};
  const CannyJob *job_ = nullptr;
  int64_t width_ = 0;
  int64_t height_ = 0;
  size_t channel_count_ = 0;
  bool is_bounded_ = false;
  std::vector<SampleRows> channels_;
  RowRing<float> memory_;
  std::array<RealRow, 2> spares_{};
  std::array<float *, 4> components_{};
  std::array<float *, 3> magnitudes_{};
};

}  // namespace gpuimg::cpu
