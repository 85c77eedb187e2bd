#pragma once

#include <tuple>

#include "backends/backend.hpp"
#include "backends/cpu/plane_solver.hpp"
#include "core/pool.hpp"
#include "core/recent_cache.hpp"

namespace gpuimg::cpu {

class Denoiser {
 public:
  explicit Denoiser(const Host &host) : host_(host), gains_(1), scratch_(host.workers->count()) {}

  void run(const DenoiseJob &job, const View &in, const View &out, SliceTally &tally);

 private:
  template <class T>
  using FftCache = RecentCache<std::tuple<int64_t, int64_t, bool>, const GridFft<T>>;

  template <class T>
  void run_in(const DenoiseJob &job, const View &in, const View &out, SliceTally &tally, FftCache<T> &ffts);

  Host host_;
  FftCache<float> float_ffts_{8};
  FftCache<double> double_ffts_{8};
  Pool<Buffer> gains_;
  Pool<SolverScratch> scratch_;
};

}  // namespace gpuimg::cpu
