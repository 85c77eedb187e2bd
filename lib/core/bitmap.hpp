#pragma once

#include <cstdint>
#include <vector>

#include "core/view.hpp"

namespace gpuimg {

// One bit a pixel, set for black. Pixel x of a row is bit x % 64 of its word x / 64; bits past the width are
// 0.
struct Bitmap {
  int64_t width = 0;
  int64_t height = 0;
  double x_dpi = 0;
  double y_dpi = 0;
  std::vector<uint64_t> words;

  static Bitmap white(int64_t width, int64_t height) {
    return {width, height, 0, 0, std::vector<uint64_t>(static_cast<size_t>(divide_up(width, 64) * height))};
  }

  [[nodiscard]] int64_t row_words() const { return divide_up(width, 64); }
  [[nodiscard]] uint64_t *row(int64_t y) { return words.data() + y * row_words(); }
  [[nodiscard]] const uint64_t *row(int64_t y) const { return words.data() + y * row_words(); }
  [[nodiscard]] bool is_black(int64_t x, int64_t y) const { return ((row(y)[x / 64] >> (x % 64)) & 1) != 0; }
};

}  // namespace gpuimg
