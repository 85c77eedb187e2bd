#include "backends/gpu/edge_bits.hpp"

#include "interface/parameters.hpp"

namespace gpuimg::gpu {
namespace {

#include "kernels/common/canny/tile_shape.h"

constexpr int64_t kTileBytes = TILE_UNITS * sizeof(u32);

// `bits` points at the row's bytes in its first tile, and `mask` picks the row's bit.
void unpack_row(const uint8_t *bits, uint8_t mask, int64_t width, uint8_t *__restrict row) {
  const auto unpack = [&](int64_t count) {
    for (int64_t x = 0; x < count; ++x) {
      row[x] = (bits[x] & mask) == mask ? 255 : 0;
    }
  };
  for (; width >= TILE_WIDTH; width -= TILE_WIDTH, row += TILE_WIDTH, bits += kTileBytes) {
    unpack(TILE_WIDTH);
  }
  unpack(width);
}

int64_t tile_row_bytes(const View &frames) {
  return divide_up(frames.width, TILE_WIDTH) * kTileBytes;
}

}  // namespace

int64_t edge_bits_bytes(const View &frames) {
  return tile_row_bytes(frames) * divide_up(frames.height, TILE_HEIGHT) * frames.depth;
}

void unpack_edge_row(const void *bits, const View &out, int64_t y, int64_t z) {
  const int64_t tile_row = z * divide_up(out.height, TILE_HEIGHT) + y / TILE_HEIGHT;
  const int64_t offset = tile_row * tile_row_bytes(out) + y % TILE_HEIGHT / 8 * TILE_WIDTH;
  unpack_row(static_cast<const uint8_t *>(bits) + offset, 1 << (y % 8), out.width, out.at<uint8_t>(0, y, z));
}

}  // namespace gpuimg::gpu
