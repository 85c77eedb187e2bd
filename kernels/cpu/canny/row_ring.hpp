#pragma once

#include <algorithm>
#include <bit>

#include "core/buffer.hpp"
#include "core/view.hpp"

namespace gpuimg::cpu {

// Canny's kernels work on whole vectors, so a row needs this many spare samples at its end.
constexpr int64_t kRowOverrun = 128;

// The latest rows of something, which are made on demand and from the top down. Rows have
// `margin` spare samples on either side, besides kRowOverrun at the end.
template <class T>
class RowRing {
 public:
  void reset(int64_t rows, int64_t width, int64_t margin) {
    constexpr int64_t kLine = Buffer::kAlignment / sizeof(T);
    const int64_t before = round_up(margin, kLine);
    // An odd number of cache lines, so that a column's samples fall into different sets.
    pitch_ = (divide_up(before + width + margin + kRowOverrun, kLine) | 1) * kLine;
    slots_ = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(rows)));
    T *memory = memory_.reserve<T>(slots_ * pitch_);
    if (slots_ * pitch_ > cleared_) {
      // Vectors pass over the spare samples, where subnormal numbers would be slow.
      cleared_ = slots_ * pitch_;
      std::fill_n(memory, cleared_, T{0});
    }
    first_ = memory + before;
    next_ = 0;
  }

  [[nodiscard]] T *at(int64_t y) const { return first_ + (y & (slots_ - 1)) * pitch_; }

  // Calls make(y, row) for those of the rows `first` to `last` that it has not been called for.
  template <class Make>
  void advance(int64_t first, int64_t last, const Make &make) {
    for (next_ = std::max(next_, first); next_ <= last; ++next_) {
      make(next_, at(next_));
    }
  }

 private:
  Buffer memory_;
  T *first_ = nullptr;
  int64_t pitch_ = 0;
  int64_t slots_ = 0;
  int64_t cleared_ = 0;
  int64_t next_ = 0;
};

}  // namespace gpuimg::cpu
