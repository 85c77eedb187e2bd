#include "backends/cpu/grid_spectrum.hpp"

#include <cstring>

#include "kernels/cpu/denoise/stencil.hpp"

namespace gpuimg::cpu {
namespace {

constexpr int64_t kPrefetchRows = 2;

}  // namespace

template <class T>
GridSpectrum<T>::GridSpectrum(const GridPlan<T> &plan, Buffer &memory, Workers &workers, int64_t threads)
    : plan_(plan),
      layout_(plan.layout),
      workers_(workers),
      threads_(threads),
      block_pitch_(skewed_pitch<Complex>((layout_.rows() + kPrefetchRows) * kColumnBlock)),
      row_pitch_(skewed_pitch<Complex>(layout_.along.grid / 2 + kColumnBlock)),
      column_pitch_(skewed_pitch<Complex>(std::max(layout_.within.grid, layout_.layers.grid))),
      scratch_pitch_(std::max(2 * row_pitch_, 2 * kColumnBlock * column_pitch_)),
      values_(memory.reserve<Complex>(layout_.blocks() * block_pitch_ + threads * scratch_pitch_)) {}

template <class T>
void GridSpectrum<T>::clear() {
  workers_.for_ranges(2 * (scratch(threads_) - values_), threads_, [&](int64_t begin, int64_t end) {
    std::fill_n(reinterpret_cast<T *>(values_) + begin, end - begin, T{0});
  });
}

template <class T>
void GridSpectrum<T>::write_row(int64_t index, T *row, int64_t thread) const {
  Complex *spectrum = scratch(thread);
  plan_.row_fft->forward(row, layout_.kept, spectrum, spectrum + row_pitch_);
  Complex *to = values_ + index * kColumnBlock;
  for (int64_t x = 0, kept = layout_.kept; x < kept; x += kColumnBlock, to += block_pitch_) {
    std::memcpy(to, spectrum + x, kColumnBlock * sizeof(Complex));
  }
}

template <class T>
void GridSpectrum<T>::read_row(int64_t index, T *row, int64_t thread) const {
  Complex *spectrum = scratch(thread);
  const Complex *from = values_ + index * kColumnBlock;
  for (int64_t x = 0, kept = layout_.kept; x < kept; x += kColumnBlock, from += block_pitch_) {
    __builtin_prefetch(from + kPrefetchRows * kColumnBlock);
    std::memcpy(spectrum + x, from, kColumnBlock * sizeof(Complex));
  }
  plan_.row_fft->inverse(spectrum, layout_.kept, row, spectrum + row_pitch_);
}

// Each column has `lines` lines that start `line_step` rows apart, of `length` values `step` rows apart.
// transform(column, line, in, out) may overwrite `in`, and returns where it left its result.
template <class T>
template <class Transform>
void GridSpectrum<T>::for_columns(int64_t lines, int64_t line_step, int64_t length, int64_t step,
                                  const Transform &transform) const {
  std::atomic<int64_t> next = 0;
  workers_.for_each(threads_, [&](int64_t thread) {
    const int64_t pitch = column_pitch_;
    const int64_t stride = step * kColumnBlock;
    Complex *columns = scratch(thread);
    for (int64_t task = next++; task < layout_.blocks() * lines; task = next++) {
      const int64_t first = task / lines * kColumnBlock;
      Complex *rows = block(task / lines) + task % lines * line_step * kColumnBlock;
      for (int64_t i = 0, count = length; i < count; ++i) {
        for (int64_t x = 0; x < kColumnBlock; ++x) {
          std::memcpy(columns + x * pitch + i, rows + i * stride + x, sizeof(Complex));
        }
      }
      const Complex *results = transform(first, task % lines, columns, columns + kColumnBlock * pitch);
      for (int64_t x = 1; x < std::min(kColumnBlock, layout_.kept - first); ++x) {
        transform(first + x, task % lines, columns + x * pitch, columns + (kColumnBlock + x) * pitch);
      }
      for (int64_t i = 0, count = length; i < count; ++i) {
        for (int64_t x = 0; x < kColumnBlock; ++x) {
          std::memcpy(rows + i * stride + x, results + x * pitch + i, sizeof(Complex));
        }
      }
    }
  });
}

template <class T>
void GridSpectrum<T>::filter() const {
  const int64_t within = layout_.within.grid;
  const int64_t layers = layout_.layers.grid;
  if (layout_.is_volume()) {
    for_columns(layers, within, within, 1, [&](int64_t, int64_t, Complex *in, Complex *out) {
      plan_.within_fft->forward(in, out);
      return out;
    });
  }
  for_columns(within, 1, layers, within, [&](int64_t column, int64_t line, Complex *in, Complex *out) {
    plan_.layer_fft->forward(in, out);
    apply_gain(plan_.gain + (column * within + line) * layers, layers, reinterpret_cast<T *>(out));
    plan_.layer_fft->inverse(out, in);
    return in;
  });
  if (layout_.is_volume()) {
    for_columns(layers, within, within, 1, [&](int64_t, int64_t, Complex *in, Complex *out) {
      plan_.within_fft->inverse(in, out);
      return out;
    });
  }
}

template class GridSpectrum<float>;
template class GridSpectrum<double>;

}  // namespace gpuimg::cpu
