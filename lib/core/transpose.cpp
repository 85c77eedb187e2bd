// Square tiles of 16 bytes a side, turned in registers. Every supported processor has vectors of that size.
#include "core/transpose.hpp"

#include <cstring>
#include <utility>

namespace gpuimg {
namespace {

using Bytes = uint8_t __attribute__((vector_size(kTransposedTile)));

// Where a byte comes from when samples are taken from two vectors in turn, from one half of each.
constexpr size_t source_of(size_t byte, size_t size, size_t half) {
  const size_t sample = byte / size;
  return sample % 2 * sizeof(Bytes) + half * sizeof(Bytes) / 2 + sample / 2 * size + byte % size;
}

template <size_t Size, size_t Half, size_t... Byte>
Bytes interleave(Bytes a, Bytes b, std::index_sequence<Byte...> /*bytes*/) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, source_of(Byte, Size, Half)...);
#else
  return __builtin_shuffle(a, b, Bytes{source_of(Byte, Size, Half)...});
#endif
}

// A perfect shuffle of a tile's samples rotates the bits of their places by one.
template <size_t Size>
void transpose_tile(const std::byte *from, int64_t from_pitch, std::byte *to, int64_t to_pitch) {
  constexpr int64_t kSide = sizeof(Bytes) / Size;
  constexpr auto kBytes = std::make_index_sequence<sizeof(Bytes)>();
  Bytes lines[2][kSide];  // NOLINT(modernize-avoid-c-arrays): a template argument loses the vector attribute
  for (int64_t i = 0; i < kSide; ++i) {
    std::memcpy(&lines[0][i], from + i * from_pitch, sizeof(Bytes));
  }
  int now = 0;
  for (int64_t bit = 1; bit < kSide; bit *= 2, now = 1 - now) {
    for (int64_t i = 0; i < kSide / 2; ++i) {
      lines[1 - now][2 * i] = interleave<Size, 0>(lines[now][i], lines[now][kSide / 2 + i], kBytes);
      lines[1 - now][2 * i + 1] = interleave<Size, 1>(lines[now][i], lines[now][kSide / 2 + i], kBytes);
    }
  }
  for (int64_t i = 0; i < kSide; ++i) {
    std::memcpy(to + i * to_pitch, &lines[now][i], sizeof(Bytes));
  }
}

// The last tile of an axis overlaps the one before it.
template <size_t Size>
void transpose_tiles(const View from, const View to) {
  constexpr int64_t kSide = sizeof(Bytes) / Size;
  constexpr int64_t kRowsInCache = 128;
  const bool from_columns = is_column_major(from);
  const int64_t from_pitch = from_columns ? from.x_stride : from.y_stride;
  const int64_t to_pitch = from_columns ? to.y_stride : to.x_stride;
  for (int64_t first = 0; first < from.height; first += kRowsInCache) {
    for (int64_t x = 0; x < from.width; x += kSide) {
      for (int64_t y = first; y < std::min(first + kRowsInCache, from.height); y += kSide) {
        const int64_t left = std::min(x, from.width - kSide);
        const int64_t top = std::min(y, from.height - kSide);
        transpose_tile<Size>(from.at(left, top), from_pitch, to.at(left, top), to_pitch);
      }
    }
  }
}

}  // namespace

void transpose_plane(const View &from, const View &to) {
  visit_sample_type(from.type, [&](auto zero) { transpose_tiles<sizeof zero>(from, to); });
}

}  // namespace gpuimg
