#pragma once

#include "backends/cpu/grid_plan.hpp"
#include "core/buffer.hpp"

namespace gpuimg::cpu {

// The spectra of a grid's rows, in blocks of columns. Each of `threads` threads passes its own number.
template <class T>
class GridSpectrum {
 public:
  GridSpectrum(const GridPlan<T> &plan, Buffer &memory, Workers &workers, int64_t threads);

  void clear();
  void write_row(int64_t index, T *row, int64_t thread) const;
  void read_row(int64_t index, T *row, int64_t thread) const;
  // Takes each column through the remaining transforms, the gain and back, while it is in cache.
  void filter() const;

 private:
  using Complex = std::complex<T>;

  [[nodiscard]] Complex *block(int64_t index) const { return values_ + index * block_pitch_; }
  [[nodiscard]] Complex *scratch(int64_t thread) const {
    return block(layout_.blocks()) + thread * scratch_pitch_;
  }
  template <class Transform>
  void for_columns(int64_t lines, int64_t line_step, int64_t length, int64_t step,
                   const Transform &transform) const;

  const GridPlan<T> &plan_;
  const GridLayout &layout_;
  Workers &workers_;
  int64_t threads_;
  int64_t block_pitch_;
  int64_t row_pitch_;     // of a row's spectrum in a thread's scratch
  int64_t column_pitch_;  // and of a column
  int64_t scratch_pitch_;
  Complex *values_;
};

}  // namespace gpuimg::cpu
