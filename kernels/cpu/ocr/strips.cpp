// What kernels/common/strips.cl makes of a strip, in two passes: down each chunk of the page's columns, then,
// transposed, along the line. Both work on 16 bytes at a time. Bound by the transposition's shuffles.
#include "kernels/cpu/ocr/strips.hpp"

#include <array>
#include <cstring>

#include "core/bit_greys.hpp"
#include "kernels/cpu/ocr/line_rules.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/ocr/strips.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpuimg::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int64_t kChunk = STRIP_CHUNK;
constexpr int kPhases = 4;  // of chunk_top within a pixel

// Copies rows of one chunk as grey. Outside the page, its edge repeats.
HWY_INLINE void load_chunk(const PagePixels &page, int32_t left, int32_t top, int32_t rows, uint8_t *greys) {
  const Raster &raster = page.raster;
  const bool inside = left >= 0 && left + kChunk <= raster.width;
  for (int32_t y = top; y < top + rows; ++y, greys += kChunk) {
    const uint8_t *row = page.data + int64_t{within(y, 0, raster.height - 1)} * raster.row_bytes;
    if (!inside) {
      for (int32_t i = 0; i < kChunk; ++i) {
        const int32_t x = within(left + i, 0, raster.width - 1);
        greys[i] = raster.is_bilevel != 0 ? kGreysOfByte[row[x / 8]][x % 8] : row[x];
      }
    } else if (raster.is_bilevel != 0) {
      std::memcpy(greys, kGreysOfByte[row[left >> 3]].data(), 8);
      std::memcpy(greys + 8, kGreysOfByte[row[(left >> 3) + 1]].data(), 8);
    } else {
      std::memcpy(greys, row + left, kChunk);
    }
  }
}

// The first pixel, then `taps` weights. Pixels past the footprint weigh nothing.
HWY_INLINE void list_weights(Footprint footprint, int32_t start, int32_t taps, int32_t *list) {
  list[0] = first_pixel(start);
  int32_t done = 0;
  for (int32_t tap = 0; tap < taps; ++tap) {
    const int32_t through = weight_through(footprint, start, list[0] + tap);
    list[1 + tap] = through - done;
    done = through;
  }
}

// The weighted mean of `taps` runs of 16 bytes that lie `stride` apart.
HWY_INLINE void blend(const uint8_t *greys, int64_t stride, const int32_t *weights, int32_t taps,
                      uint8_t *mean) {
  const hn::CappedTag<int16_t, kChunk> d;
  const hn::RebindToUnsigned<decltype(d)> wide;
  const hn::Rebind<uint8_t, decltype(d)> bytes;
  for (size_t at = 0; at < kChunk; at += hn::Lanes(d)) {
    auto sum = hn::Set(wide, SUBPIXELS / 2);
    for (int32_t tap = 0; tap < taps; ++tap) {
      const auto values = hn::PromoteTo(wide, hn::LoadU(bytes, greys + tap * stride + at));
      sum = hn::Add(sum, hn::Mul(values, hn::Set(wide, static_cast<uint16_t>(weights[tap]))));
    }
    hn::StoreU(hn::DemoteTo(bytes, hn::BitCast(d, hn::ShiftRight<8>(sum))), bytes, mean + at);
  }
}

// Interleaving row i with row i + 8, four times over, transposes 16 x 16 bytes.
HWY_INLINE void interleave_rows(const uint8_t *from, uint8_t *to, int64_t to_stride) {
  for (int64_t i = 0; i < kChunk / 2; ++i) {
    const uint8_t *first = from + i * kChunk;
    const uint8_t *second = first + kChunk * kChunk / 2;
#if HWY_TARGET == HWY_SCALAR
    for (int64_t at = 0; at < 2 * kChunk; ++at) {
      to[(2 * i + at / kChunk) * to_stride + at % kChunk] = (at % 2 == 0 ? first : second)[at / 2];
    }
#else
    const hn::FixedTag<uint8_t, kChunk> d;
    const auto a = hn::LoadU(d, first);
    const auto b = hn::LoadU(d, second);
    hn::StoreU(hn::InterleaveLower(d, a, b), d, to + 2 * i * to_stride);
    hn::StoreU(hn::InterleaveUpper(d, a, b), d, to + (2 * i + 1) * to_stride);
#endif
  }
}

class Scaler {
 public:
  Scaler(const Strip &strip, int height, StripScratch &scratch)
      : strip_(strip),
        scratch_(scratch),
        footprint_(footprint_of(strip.pitch)),
        taps_((footprint_.length + SUBPIXELS - 2) / SUBPIXELS + 1),
        height_(height),
        stride_(round_up(height, kChunk)),
        width_(POOL * strip.steps),
        first_chunk_(chunk_of(first_pixel(column_start(0)))) {}

  [[nodiscard]] int64_t stride() const { return stride_; }

  // The scaled strip, column by column.
  const uint8_t *scale(const PagePixels &page) {
    const uint8_t *columns = scale_down_columns(page);
    auto *scaled = scratch_.scaled.reserve<uint8_t>(width_ * stride_);
    auto *list = scratch_.row_weights.reserve<int32_t>(1 + taps_);
    for (int32_t x = 0; x < width_; ++x) {
      list_weights(footprint_, column_start(x), taps_, list);
      const uint8_t *first = columns + (list[0] - first_chunk_ * kChunk) * stride_;
      for (int64_t y = 0; y < stride_; y += kChunk) {
        blend(first + y, stride_, list + 1, taps_, scaled + x * stride_ + y);
      }
    }
    return scaled;
  }

 private:
  [[nodiscard]] int32_t column_start(int32_t x) const {
    return strip_.left * SUBPIXELS + footprint_start(footprint_, x);
  }

  // Every column of the page that the strip touches, brought to its height.
  const uint8_t *scale_down_columns(const PagePixels &page) {
    const int64_t list_size = 1 + taps_;
    auto *lists = scratch_.row_weights.reserve<int32_t>(list_size * kPhases * height_);
    for (int32_t i = 0; i < kPhases * height_; ++i) {
      const int32_t start = i / height_ * (SUBPIXELS / kPhases) + footprint_start(footprint_, i % height_);
      list_weights(footprint_, start, taps_, lists + i * list_size);
    }
    const int32_t first_row = lists[0];
    const int32_t rows = lists[(kPhases * height_ - 1) * list_size] + taps_ - first_row;
    const int32_t chunks = chunk_of(first_pixel(column_start(width_ - 1)) + taps_ - 1) + 1 - first_chunk_;
    auto *greys = scratch_.chunk.reserve<uint8_t>(rows * kChunk);
    auto *columns = scratch_.columns.reserve<uint8_t>(chunks * kChunk * stride_);
    alignas(64) uint8_t square[kChunk * kChunk] = {};
    alignas(64) uint8_t other[kChunk * kChunk];
    for (int32_t chunk = 0; chunk < chunks; ++chunk) {
      const int32_t top = chunk_top(&strip_, first_chunk_ + chunk);
      load_chunk(page, (first_chunk_ + chunk) * STRIP_CHUNK, first_pixel(top) + first_row, rows, greys);
      const int32_t *list = lists + (top & (SUBPIXELS - 1)) / (SUBPIXELS / kPhases) * list_size * height_;
      for (int64_t y = 0; y < height_; y += kChunk) {
        for (int64_t i = 0; i < std::min(kChunk, height_ - y); ++i, list += list_size) {
          blend(greys + (list[0] - first_row) * kChunk, kChunk, list + 1, taps_, square + i * kChunk);
        }
        interleave_rows(square, other, kChunk);
        interleave_rows(other, square, kChunk);
        interleave_rows(square, other, kChunk);
        interleave_rows(other, columns + chunk * kChunk * stride_ + y, stride_);
      }
    }
    return columns;
  }

  const Strip &strip_;
  StripScratch &scratch_;
  Footprint footprint_;
  int32_t taps_;
  int32_t height_;
  int64_t stride_;
  int32_t width_;
  int32_t first_chunk_;
};

HWY_INLINE Levels find_levels(const uint8_t *middle_row, int64_t stride, int32_t width, int32_t flip) {
  std::array<int32_t, 768> counts{};  // what is no extreme, the minima, the maxima
  for (int32_t x = 1; x + 1 < width; ++x) {
    const uint8_t *at = middle_row + x * stride;
    ++counts[kind_of_extreme(at[-stride] ^ flip, *at ^ flip, at[stride] ^ flip) * 256 + (*at ^ flip)];
  }
  return levels_of(counts.data() + 256);
}

LineImage prepare_strip(const PagePixels &page, const Strip &strip, int height, StripScratch &scratch) {
  Scaler scaler(strip, height, scratch);
  const uint8_t *HWY_RESTRICT scaled = scaler.scale(page);
  const int32_t width = POOL * strip.steps;
  const int32_t flip = strip.inverted != 0 ? 255 : 0;
  const Levels levels = find_levels(scaled + height / 2, scaler.stride(), width, flip);

  const int64_t stride = height + 2;
  auto *corner = scratch.image.reserve<float>((width + 2) * stride + kChunk);
  const hn::CappedTag<int32_t, kChunk> d;
  const hn::Rebind<float, decltype(d)> floats;
  const hn::Rebind<uint8_t, decltype(d)> bytes;
  for (int32_t x = 0; x < width; ++x) {
    float *column = corner + (x + 1) * stride + 1;
    for (int64_t y = 0; y < height; y += static_cast<int64_t>(hn::Lanes(d))) {
      // normalised(), a vector at a time; what spills into the next column is overwritten
      auto value = hn::PromoteTo(d, hn::LoadU(bytes, scaled + x * scaler.stride() + y));
      value = hn::Mul(hn::Sub(hn::Xor(value, hn::Set(d, flip)), hn::Set(d, levels.black)),
                      hn::Set(d, levels.gain));
      value = hn::ShiftRight<12>(hn::Add(value, hn::Set(d, 2048 - (128 << 12))));
      value = hn::Min(hn::Max(value, hn::Set(d, -127)), hn::Set(d, 127));
      hn::StoreU(hn::ConvertTo(floats, value), floats, column + y);
    }
    column[-1] = static_cast<float>(border_noise(x, -1));
    column[height] = static_cast<float>(border_noise(x, height));
  }
  for (const int32_t x : {-1, width}) {
    for (int32_t y = -1; y <= height; ++y) {
      corner[(x + 1) * stride + y + 1] = static_cast<float>(border_noise(x, y));
    }
  }
  return {corner, stride};
}

}  // namespace
}  // namespace gpuimg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpuimg::cpu {

HWY_EXPORT(prepare_strip);

LineImage prepare_strip(const PagePixels &page, const Strip &strip, int height, StripScratch &scratch) {
  return HWY_DYNAMIC_DISPATCH(prepare_strip)(page, strip, height, scratch);
}

}  // namespace gpuimg::cpu
#endif
