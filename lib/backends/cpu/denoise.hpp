#pragma once

#include <utility>

#include "backends/cpu/grid_solver.hpp"
#include "core/pool.hpp"
#include "core/recent_cache.hpp"

namespace gpuimg::cpu {

// The last channel, between views of any types.
void copy_alpha(const View &in, const View &out);

class Denoiser {
 public:
  explicit Denoiser(const Host &host) : host_(host), gains_(1), scratch_(host.workers->count()) {}

  [[nodiscard]] int64_t largest_grid(const SolveKind &kind) const;
  void run(const DenoiseJob &job, const View &in, const View &out, SliceTally &tally);

 private:
  template <class T>
  struct Transforms {
    RecentCache<std::pair<int64_t, Planning>, const RowTransform<T>> rows{8};
    RecentCache<std::pair<int64_t, Planning>, const ComplexFft<T>> columns{8};
  };

  template <class T>
  GridPlan<T> plan(const DenoiseJob &job, Transforms<T> &transforms, Buffer &gain);
  template <class T>
  void run_in(const DenoiseJob &job, const GridPlan<T> &plan, const View &in, const View &out,
              SliceTally &tally);

  Host host_;
  Transforms<float> float_transforms_;
  Transforms<double> double_transforms_;
  RecentCache<uint64_t, const NoiseEnvelope> envelopes_{4};
  Pool<Buffer> gains_;
  Pool<SolverScratch> scratch_;
};

}  // namespace gpuimg::cpu
