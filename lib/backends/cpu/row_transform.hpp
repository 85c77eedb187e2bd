#pragma once

#include <optional>
#include <vector>

#include "backends/cpu/fft.hpp"

namespace gpuimg::cpu {

// Between a row of reals and its first `kept` frequencies, unnormalised; the others count as 0. An even row
// goes through a complex transform of half its length, which FFTW does twice as fast as a real one, and
// only the kept frequencies are untangled from that.
// `spectrum` and `work` have room for length / 2 + 1 values. All arrays are aligned as a Buffer's.
template <class T>
class RowTransform {
 public:
  using Complex = std::complex<T>;

  RowTransform(int64_t length, Cache &cache, Planning planning);

  void forward(T *row, int64_t kept, Complex *spectrum, Complex *work) const;
  void inverse(Complex *spectrum, int64_t kept, T *row, Complex *work) const;  // overwrites `spectrum`

  // forward() and then inverse() multiply by this.
  [[nodiscard]] int64_t growth() const { return even_ ? half_ : 2 * half_ + 1; }

 private:
  int64_t half_;
  std::optional<ComplexFft<T>> even_;
  std::optional<RealFft<T>> odd_;
  std::vector<Complex> forward_weights_;
  std::vector<Complex> inverse_weights_;
};

}  // namespace gpuimg::cpu
