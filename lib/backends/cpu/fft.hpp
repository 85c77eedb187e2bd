#pragma once

#include <complex>
#include <memory>
#include <vector>

#include "backends/backend.hpp"

namespace gpuimg::cpu {

// FFTW's one-dimensional transforms for the rows and columns of a grid; T is float or double. They are
// unnormalised and out of place, take arrays aligned as a Buffer's, and may run on many threads at once.
template <class T>
class GridFft {
 public:
  using Complex = std::complex<T>;

  // Plans come from the saved wisdom, or else from FFTW's estimate. With `patient`, plans that are not
  // in the wisdom are measured, and saved.
  GridFft(int64_t width, int64_t height, Cache &cache, bool patient);
  ~GridFft();

  void row_forward(T *in, Complex *out) const;
  void row_inverse(Complex *in, T *out) const;  // overwrites `in`
  void column_forward(Complex *in, Complex *out) const;
  void column_inverse(Complex *in, Complex *out) const;

 private:
  struct Plans;
  std::unique_ptr<Plans> plans_;
};

// As HostDevice::power_spectrum.
std::vector<double> power_spectrum(const View &patch, int64_t width, int64_t height, const Host &host);

}  // namespace gpuimg::cpu
