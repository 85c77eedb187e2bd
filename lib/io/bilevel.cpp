#include "io/bilevel.hpp"

#include "core/bit_greys.hpp"
#include "core/byte_order.hpp"

namespace gpuimg {
namespace {

// Converts a bitmap's word to the eight bytes that a file stores, or back.
uint64_t reorder(uint64_t word) {
  word = (word >> 1 & 0x5555555555555555) | (word & 0x5555555555555555) << 1;
  word = (word >> 2 & 0x3333333333333333) | (word & 0x3333333333333333) << 2;
  word = (word >> 4 & 0x0F0F0F0F0F0F0F0F) | (word & 0x0F0F0F0F0F0F0F0F) << 4;
  return kHostIsBigEndian ? __builtin_bswap64(word) : word;
}

}  // namespace

void adopt_stored_row(uint64_t *row, int64_t width, bool set_is_black) {
  const int64_t words = divide_up(width, 64);
  const uint64_t flip = set_is_black ? 0 : UINT64_MAX;
  for (int64_t i = 0; i < words; ++i) {
    row[i] = reorder(row[i]) ^ flip;
  }
  row[words - 1] &= UINT64_MAX >> (words * 64 - width);
}

Bitmap bitmap_from_rows(const uint8_t *rows, int64_t row_bytes, int64_t width, int64_t height,
                        bool set_is_black) {
  return *bitmap_by_rows({.width = width, .height = height}, [&](int64_t y, uint64_t *row) {
    std::memcpy(row, rows + y * row_bytes, divide_up(width, 8));
    adopt_stored_row(row, width, set_is_black);
    return true;
  });
}

std::vector<uint8_t> stored_rows(const Bitmap &bitmap) {
  const int64_t row_bytes = divide_up(bitmap.width, 8);
  std::vector<uint8_t> rows(row_bytes * bitmap.height);
  std::vector<uint64_t> row(bitmap.row_words());
  for (int64_t y = 0; y < bitmap.height; ++y) {
    std::transform(bitmap.row(y), bitmap.row(y + 1), row.begin(), reorder);
    std::memcpy(rows.data() + y * row_bytes, row.data(), row_bytes);
  }
  return rows;
}

Image to_image(const Bitmap &bitmap) {
  Image image({.width = bitmap.width, .height = bitmap.height, .x_dpi = bitmap.x_dpi, .y_dpi = bitmap.y_dpi});
  const int64_t width = bitmap.width;
  for (int64_t y = 0; y < bitmap.height; ++y) {
    const uint64_t *row = bitmap.row(y);
    auto *out = image.view().at<uint8_t>(0, y);
    const auto octet = [row](int64_t x) { return kGreysOfByte[row[x >> 6] >> (x & 63) & 255].data(); };
    int64_t x = 0;
    for (; x + 8 <= width; x += 8) {
      std::memcpy(out + x, octet(x), 8);
    }
    if (x < width) {
      std::memcpy(out + x, octet(x), width - x);
    }
  }
  return image;
}

}  // namespace gpuimg
