#pragma once

#include "backends/cpu/real_gradients.hpp"
#include "core/pool.hpp"
#include "interface/backend.hpp"
#include "kernels/cpu/canny/grey_thinning.hpp"
#include "kernels/cpu/canny/hysteresis.hpp"
#include "kernels/cpu/canny/thinning.hpp"

namespace gpuimg::cpu {

class EdgeFinder {
 public:
  explicit EdgeFinder(const Host &host)
      : host_(host), scratch_(host.workers->count()), gradients_(host.workers->count()) {}

  void run(const CannyJob &job, const View &in, const View &out, SliceTally &tally);
  // As in HostDevice.
  std::vector<float> sample_magnitudes(const CannyJob &job, const View &frame, const Lattice &lattice);
  void gradients(const CannyJob &job, const View &frame, float *gx, float *gy);

 private:
  struct BandScratch {
    GreyThinningScratch grey;
    ThinningScratch integers;
    RealGradients reals;
    Buffer strip;
    Buffer mask_strip;
    HysteresisScratch hysteresis;
  };
  struct FrameScratch {
    Buffer planes;
    Buffer labels;
    std::vector<BandScratch> bands;
  };

  void run_frame(const CannyJob &job, const View &in, const View &out, int64_t bands);
  static void thin(const CannyJob &job, const View &in, Band strip, const BitPlanes &planes,
                   const View *soon_written, BandScratch &scratch);
  void for_row_ranges(const CannyJob &job, const View &frame, int64_t rows,
                      const std::function<void(RealGradients &, int64_t)> &visit);

  Host host_;
  Pool<FrameScratch> scratch_;
  Pool<RealGradients> gradients_;
};

}  // namespace gpuimg::cpu
