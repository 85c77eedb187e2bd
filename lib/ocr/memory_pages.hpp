#pragma once

#include <algorithm>
#include <vector>

#include "core/pages.hpp"

namespace gpuimg {

// The slices of a caller's host images as one sequence of pages.
class MemoryPages : public PageSource {
 public:
  void add(const View &image) {
    images_.push_back(image);
    starts_.push_back(count() + image.depth);
  }

  [[nodiscard]] int64_t count() const override { return starts_.back(); }

  [[nodiscard]] Image read(int64_t page) const override {
    const auto index = std::upper_bound(starts_.begin(), starts_.end(), page) - starts_.begin() - 1;
    const View slice = images_.at(index).slice(page - starts_.at(index));
    Image copy(slice);
    copy_samples(slice, copy.view());
    return copy;
  }

  [[nodiscard]] std::string path(int64_t /*page*/) const override { return {}; }
  [[nodiscard]] std::string describe(int64_t page) const override { return join("page ", page + 1); }

 private:
  std::vector<View> images_;
  std::vector<int64_t> starts_{0};  // each image's first page, then the count
};

}  // namespace gpuimg
