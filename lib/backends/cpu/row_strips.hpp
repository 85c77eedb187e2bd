// The kernels walk along rows. A column-major frame reaches them in strips, turned while they are in cache.
#pragma once

#include "core/buffer.hpp"
#include "core/pages.hpp"
#include "core/transpose.hpp"
#include "kernels/cpu/canny/bit_planes.hpp"

namespace gpuimg::cpu {

// Some rows of a column-major frame, transposed and addressed as in the frame. Any other frame is used as it
// is.
class RowStrip {
 public:
  RowStrip(const View &frame, Band rows, Buffer &memory)
      : frame_(frame),
        view_(frame),
        first_(std::max<int64_t>(rows.begin, 0)),
        count_(std::min(rows.end, frame.height) - first_) {
    if (is_column_major(frame)) {
      view_.x_stride = sample_size(frame.type);
      // An odd number of cache lines, so that a tile's rows fall into different sets.
      view_.y_stride = (divide_up(frame.width * view_.x_stride, Buffer::kAlignment) | 1) * Buffer::kAlignment;
      view_.channel_stride = count_ * view_.y_stride;
      view_.data = memory.reserve(frame.channels * view_.channel_stride);
      view_.offset = -first_ * view_.y_stride;
    }
  }

  [[nodiscard]] const View &view() const { return view_; }

  const View &load() {
    copy(frame_, view_);
    return view_;
  }
  void store() { copy(view_, frame_); }

 private:
  void copy(const View &from, const View &to) const {
    if (view_.data != frame_.data) {
      View part = frame_;
      part.height = count_;
      copy_samples(rows_of(from, first_, part), rows_of(to, first_, part));
    }
  }

  const View &frame_;
  View view_;
  int64_t first_;
  int64_t count_;
};

// Cuts a band evenly into strips of at least `least_rows`, or leaves it whole.
template <class Visit>
void for_strips(Band band, int64_t least_rows, const Visit &visit) {
  const int64_t rows = band.end - band.begin;
  const int64_t strips = std::max<int64_t>(rows / least_rows, 1);
  for (int64_t i = 0; i < strips; ++i) {
    visit(Band{band.begin + rows * i / strips, band.begin + rows * (i + 1) / strips});
  }
}

}  // namespace gpuimg::cpu
