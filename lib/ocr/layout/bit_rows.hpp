// Work on the rows of a Bitmap, a word at a time.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "core/bitmap.hpp"
#include "ocr/layout/rect.hpp"

namespace gpuimg::layout {

inline Rect bounds_of(const Bitmap &page) {
  return {0, 0, static_cast<int>(page.width), static_cast<int>(page.height)};
}

inline Rect bounds_of(const View &page) {
  return {0, 0, static_cast<int>(page.width), static_cast<int>(page.height)};
}

// Sets row y from a byte for each pixel: 1 for black, else 0. Zeros follow those up to a multiple of 64.
void pack_row(const uint8_t *flags, Bitmap &page, int64_t y);

// The same for the pixels from `left` on, a multiple of 16, of a row that is white there.
void pack_part_of_row(std::span<const uint8_t> flags, int left, Bitmap &page, int64_t y);

// A bitmap of the page's size. flag_row(y, flags) sets a byte for each pixel of the row: 1 for black, else 0.
template <class FlagRow>
Bitmap bitmap_of_flags(const View &page, const FlagRow &flag_row) {
  Bitmap bits = Bitmap::white(page.width, page.height);
  std::vector<uint8_t> flags(round_up(page.width, 64));
  for (int y = 0; y < page.height; ++y) {
    flag_row(y, flags.data());
    pack_row(flags.data(), bits, y);
  }
  return bits;
}

// Writes the begin and the end of each black run of row y, and returns how many numbers that made. `edges`
// has room for width + 1.
inline int find_runs(const Bitmap &page, int y, int *edges) {
  const uint64_t *row = page.row(y);
  const auto words = static_cast<int>(page.row_words());
  int count = 0;
  uint64_t carry = 0;
  for (int i = 0; i < words; ++i) {
    for (uint64_t changes = row[i] ^ (row[i] << 1 | carry); changes != 0; changes &= changes - 1) {
      edges[count++] = 64 * i + std::countr_zero(changes);
    }
    carry = row[i] >> 63;
  }
  if (carry != 0) {
    edges[count++] = 64 * words;
  }
  return count;
}

// Calls visit(word, mask) for the words of a row that hold pixels [left, right).
template <class Word, class Visit>
void for_each_word(Word *row, int left, int right, const Visit &visit) {
  constexpr uint64_t kAll = ~uint64_t{0};
  for (int x = left; x < right; x = (x | 63) + 1) {
    const int past_end = std::max((x | 63) + 1 - right, 0);
    visit(row[x / 64], (kAll << (x % 64)) & (kAll >> past_end));
  }
}

inline void set_black(Bitmap &page, int y, int left, int right) {
  for_each_word(page.row(y), left, right, [](uint64_t &word, uint64_t mask) { word |= mask; });
}

// Calls visit(y, left, right) for each black run, row by row.
template <class Visit>
void for_each_run(const Bitmap &page, const Visit &visit) {
  std::vector<int> edges(page.width + 1);
  for (int y = 0; y < page.height; ++y) {
    for (int i = 0, count = find_runs(page, y, edges.data()); i < count; i += 2) {
      visit(y, edges[i], edges[i + 1]);
    }
  }
}

// The part of a page in `box`, which starts at a whole word: its left edge moves there.
inline Bitmap cut_out(const Bitmap &page, const Rect &box) {
  Bitmap part = Bitmap::white(box.right - box.left / 64 * 64, box.height());
  for (int y = 0; y < box.height(); ++y) {
    const uint64_t *from = page.row(box.top + y) + box.left / 64;
    for_each_word(part.row(y), box.left % 64, static_cast<int>(part.width),
                  [&](uint64_t &word, uint64_t mask) { word = *from++ & mask; });
  }
  return part;
}

double count_black(const Bitmap &page, const Rect &window);

}  // namespace gpuimg::layout
