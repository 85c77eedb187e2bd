#include "backends/cpu/row_transform.hpp"

#include <numbers>

#include "kernels/cpu/denoise/stencil.hpp"

namespace gpuimg::cpu {
namespace {

template <class T>
void untangle(const std::complex<T> *in, const std::vector<std::complex<T>> &weights, int64_t begin,
              int64_t end, std::complex<T> *out) {
  const auto reals = [](const std::complex<T> *values) { return reinterpret_cast<const T *>(values); };
  blend_with_mirror(reals(in + begin), reals(in + std::ssize(weights) - 1 - begin),
                    reals(weights.data() + begin), end - begin, reinterpret_cast<T *>(out + begin));
}

}  // namespace

template <class T>
RowTransform<T>::RowTransform(int64_t length, Cache &cache, Planning planning) : half_(length / 2) {
  if (length % 2 == 1) {
    odd_.emplace(length, cache, planning);
    return;
  }
  even_.emplace(half_, cache, planning);
  for (int64_t k = 0; k <= half_; ++k) {
    const double angle = std::numbers::pi * static_cast<double>(k) / static_cast<double>(half_);
    forward_weights_.emplace_back((1 - std::sin(angle)) / 2, -std::cos(angle) / 2);
    inverse_weights_.push_back(std::conj(forward_weights_.back()));
  }
}

template <class T>
void RowTransform<T>::forward(T *row, int64_t kept, Complex *spectrum, Complex *work) const {
  if (odd_) {
    odd_->forward(row, spectrum);
    return;
  }
  even_->forward(reinterpret_cast<Complex *>(row), work);
  work[half_] = work[0];
  untangle(work, forward_weights_, 0, kept, spectrum);
}

template <class T>
void RowTransform<T>::inverse(Complex *spectrum, int64_t kept, T *row, Complex *work) const {
  const auto clear = [](Complex *begin, Complex *end) {
    std::fill(reinterpret_cast<T *>(begin), reinterpret_cast<T *>(end), T{0});
  };
  if (odd_) {
    clear(spectrum + kept, spectrum + half_ + 1);
    odd_->inverse(spectrum, row);
    return;
  }
  const int64_t mirrored = std::max(kept, half_ + 1 - kept);
  clear(spectrum + mirrored, spectrum + half_ + 1);
  untangle(spectrum, inverse_weights_, 0, kept, work);
  clear(work + kept, work + mirrored);
  untangle(spectrum, inverse_weights_, mirrored, half_ + 1, work);
  even_->inverse(work, reinterpret_cast<Complex *>(row));
}

template class RowTransform<float>;
template class RowTransform<double>;

}  // namespace gpuimg::cpu
