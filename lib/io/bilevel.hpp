// Between bitmaps, and the rows of bits that files hold: there, the first pixel is a byte's highest bit.
#pragma once

#include <optional>

#include "core/bitmap.hpp"
#include "core/image.hpp"

namespace gpuimg {

// Turns a bitmap's row, into which a file's row was read, into what it should be.
void adopt_stored_row(uint64_t *row, int64_t width, bool set_is_black);

Bitmap bitmap_from_rows(const uint8_t *rows, int64_t row_bytes, int64_t width, int64_t height,
                        bool set_is_black);

// Rows of whole bytes, with a set bit for black.
std::vector<uint8_t> stored_rows(const Bitmap &bitmap);

// 8-bit: 0 and 255.
Image to_image(const Bitmap &bitmap);

// Makes a bitmap of rows that `read_row` fills, which come as zeros; nothing once that returns false. Memory
// is touched only as they come, so a file that lies about its size fails cheaply.
template <class ReadRow>
std::optional<Bitmap> bitmap_by_rows(const View &shape, const ReadRow &read_row) {
  Bitmap bitmap{shape.width, shape.height, shape.x_dpi, shape.y_dpi, {}};
  bitmap.words.reserve(bitmap.row_words() * shape.height);
  for (int64_t y = 0; y < shape.height; ++y) {
    bitmap.words.resize(bitmap.row_words() * (y + 1));
    if (!read_row(y, bitmap.row(y))) {
      return std::nullopt;
    }
  }
  return bitmap;
}

inline int64_t bitmap_bytes(const View &shape) {
  return divide_up(shape.width, 64) * 8 * shape.height;
}

}  // namespace gpuimg
