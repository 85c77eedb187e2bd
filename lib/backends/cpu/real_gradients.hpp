#pragma once

#include <array>

#include "core/buffer.hpp"
#include "kernels/cpu/canny/bit_planes.hpp"
#include "kernels/cpu/canny/real_rows.hpp"

namespace gpuimg::cpu {

// One thread's view of a frame's gradients in floats. Rows are made on demand, through rings that keep the
// converted and the blurred rows for the next one, so that the blur never leaves the cache.
class RealGradients {
 public:
  RealGradients(const CannyJob &job, const View &frame, Buffer &scratch);

  // All zero outside the frame. It lasts until the row three further on is asked for.
  RealRow row(int64_t y);
  // Steps 1 to 4 of Canny: fills the band's rows of both planes.
  void thin(Band band, const BitPlanes &planes);
  void sample(const Lattice &lattice, i32 lattice_row, float *samples);

 private:
  // Rows by number and channel, each remembering which it holds.
  struct Ring {
    float *rows = nullptr;
    int64_t *held = nullptr;
    int64_t size = 0;
  };

  template <class Fill>
  const float *through(const Ring &ring, int64_t y, int64_t channel, const Fill &fill);
  const float *converted(int64_t y, int64_t channel);
  const float *blurred(int64_t y, int64_t channel);
  void correlate(int64_t y, int64_t channel);
  float *cleared(float *row) const;

  const CannyJob &job_;
  const View &frame_;
  RealRowKernels kernels_;
  int64_t pitch_;
  Ring converted_;
  Ring blurred_;
  std::array<RealRow, 3> results_{};
  float *smoothed_;
  float *derived_;
  float *gx_;
  float *gy_;
  float *sum_;
  int8_t *classes_;
};

}  // namespace gpuimg::cpu
