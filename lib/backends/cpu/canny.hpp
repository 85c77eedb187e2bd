#pragma once

#include "backends/backend.hpp"
#include "core/pool.hpp"
#include "kernels/cpu/hysteresis.hpp"

namespace gpuimg::cpu {

class EdgeFinder {
 public:
  explicit EdgeFinder(const Host &host) : host_(host), scratch_(host.workers->count()) {}

  void run(const CannyJob &job, const View &in, const View &out, SliceTally &tally);

 private:
  struct BandScratch {
    Buffer rows;
    HysteresisScratch hysteresis;
  };
  struct FrameScratch {
    Buffer planes;
    std::vector<BandScratch> bands;
  };

  void run_frame(const CannyJob &job, const View &in, const View &out, int64_t bands);

  Host host_;
  Pool<FrameScratch> scratch_;
};

}  // namespace gpuimg::cpu
