#pragma once

#include <array>

#include "core/view.hpp"

namespace gpuimg::cpu {

// A few rows of a view's first channel, read and written together, as doubles. Where the view has been turned
// so that its rows cross the lines of the cache, neighbouring rows thus share each line.
class RowGroup {
 public:
  static constexpr int64_t kRows = 16;

  // `samples` has room for kRows rows.
  RowGroup(int64_t width, double *samples) : width_(width), samples_(samples) {}

  [[nodiscard]] int64_t size() const { return size_; }
  [[nodiscard]] double *row(int64_t index) const { return samples_ + index * width_; }
  void clear() { size_ = 0; }
  void add(int64_t y, int64_t z) { places_[size_++] = {y, z}; }

  void read(const View &view) const {
    visit(view, [](const auto &sample, double &value) { value = static_cast<double>(sample); });
  }
  void write(const View &view) const {
    visit(view, []<class S>(S &sample, const double &value) { sample = to_sample<S>(value); });
  }

 private:
  // Pixels of a turned row at a time: few, since their lines may all fall into one set of the cache.
  static constexpr int64_t kRun = 4;

  template <class Copy>
  void visit(const View &view, const Copy &copy) const {
    visit_sample_type(view.type, [&]<class S>(S /*zero*/) {
      const int64_t step = view.x_stride / static_cast<int64_t>(sizeof(S));
      const int64_t width = width_;
      const int64_t run = std::abs(step) <= kRows ? width : kRun;
      for (int64_t first = 0; first < width; first += run) {
        for (int64_t index = 0; index < size_; ++index) {
          S *samples = view.at<S>(0, places_[index][0], places_[index][1]);
          double *values = row(index);
          for (int64_t x = first, end = std::min(first + run, width); x < end; ++x) {
            copy(samples[x * step], values[x]);
          }
        }
      }
    });
  }

  int64_t width_;
  double *samples_;
  int64_t size_ = 0;
  std::array<std::array<int64_t, 2>, kRows> places_{};
};

}  // namespace gpuimg::cpu
