#pragma once

#include <vector>

#include "backends/cpu/fft.hpp"
#include "core/recent_cache.hpp"

namespace gpuimg::cpu {

class SpectrumAnalyser {
 public:
  explicit SpectrumAnalyser(const Host &host) : host_(host) {}

  // As HostDevice::power_spectrum.
  std::vector<double> power(const View &patch, int64_t width, int64_t height, int64_t depth);
  // As HostDevice::sine_transform.
  std::vector<double> sines(std::span<const double> values);

 private:
  template <class T>
  struct Plans {
    RecentCache<int64_t, const RealFft<T>> real{24};
    RecentCache<int64_t, const ComplexFft<T>> complex{24};
  };

  template <class T>
  std::vector<double> power_with(Plans<T> &plans, const View &patch, int64_t width, int64_t height,
                                 int64_t depth);
  template <class Fft>
  std::shared_ptr<const Fft> plan(RecentCache<int64_t, const Fft> &plans, int64_t length);

  Host host_;
  Plans<float> singles_;
  Plans<double> doubles_;
};

}  // namespace gpuimg::cpu
