#pragma once

#include "backends/cpu/denoise.hpp"

namespace gpuimg::cpu {

class Workbenches {
 public:
  using Areas = std::array<Buffer, static_cast<size_t>(Area::count)>;

  Workbenches(const Host &host, Denoiser &denoiser)
      : host_(host), denoiser_(denoiser), areas_(host.workers->count()) {}

  // As Device::treat.
  void treat(const View &in, const View &out, SliceTally &tally, const SliceTask &task);

 private:
  Host host_;
  Denoiser &denoiser_;
  Pool<Areas> areas_;
};

}  // namespace gpuimg::cpu
