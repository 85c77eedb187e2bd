// Between a byte a pixel and a bit a pixel, a vector at a time.
#include "kernels/cpu/canny/bit_planes.hpp"

#include <algorithm>

#include "kernels/cpu/canny/thinned_row.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/canny/bit_planes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpuimg::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#include "kernels/cpu/canny/mask_bits.inc"

constexpr int64_t kBits = BitPlanes::kWordBits;
using Bytes = hn::CappedTag<uint8_t, kBits>;

// One row of a frame of bytes, by words.
class ByteRow {
 public:
  ByteRow(const View &frame, int64_t y)
      : row_(frame.at<uint8_t>(0, y)),
        step_(frame.x_stride),
        width_(frame.width),
        vector_words_(step_ == 1 && hn::Lanes(Bytes()) >= 8 ? width_ / kBits : 0) {}

  [[nodiscard]] HWY_INLINE uint64_t nonzero(int64_t word) const {
    const Bytes d;
    const uint8_t *first = row_ + word * kBits * step_;
    uint64_t bits = 0;
    if (word < vector_words_) {
      for (size_t i = 0; i < kBits; i += hn::Lanes(d)) {
        bits |= bits_of(d, hn::Eq(hn::LoadU(d, first + i), hn::Zero(d))) << i;
      }
      return ~bits;
    }
    for (int64_t i = 0; i < std::min(kBits, width_ - word * kBits); ++i) {
      bits |= uint64_t{first[i * step_] != 0} << i;
    }
    return bits;
  }

  HWY_INLINE void write(int64_t word, const uint64_t &bits) const {
    const Bytes d;
    uint8_t *first = row_ + word * kBits * step_;
    if (word < vector_words_) {
      for (size_t i = 0; i < kBits; i += hn::Lanes(d)) {
        const auto mask = hn::LoadMaskBits(d, reinterpret_cast<const uint8_t *>(&bits) + i / 8);
        hn::StoreU(hn::VecFromMask(d, mask), d, first + i);
      }
      return;
    }
    for (int64_t i = 0; i < std::min(kBits, width_ - word * kBits); ++i) {
      first[i * step_] = static_cast<uint8_t>(255 * ((bits >> i) & 1));
    }
  }

 private:
  uint8_t *row_;
  int64_t step_;
  int64_t width_;
  int64_t vector_words_;
};

}  // namespace

void trim_planes(const BitPlanes &planes, Band band, int64_t width, const View *mask) {
  for (int64_t y = band.begin; y < band.end; ++y) {
    uint64_t *weak = planes.weak + y * planes.pitch;
    uint64_t *edge = planes.edge + y * planes.pitch;
    for (uint64_t *row : {weak, edge}) {
      row[-1] = 0;
      row[planes.words - 1] &= ~uint64_t{0} >> (planes.words * kBits - width);
      std::fill(row + planes.words, row + planes.pitch - 1, 0);
    }
    if (mask != nullptr) {
      const ByteRow allowed(*mask, y);
      for (int64_t word = 0; word < planes.words; ++word) {
        weak[word] &= allowed.nonzero(word);
        edge[word] &= weak[word];
      }
    }
  }
}

void write_edges(const BitPlanes &planes, Band band, const View &out) {
  for (int64_t y = band.begin; y < band.end; ++y) {
    const uint64_t *edge = planes.edge + y * planes.pitch;
    const ByteRow row(out, y);
    for (int64_t word = 0, words = planes.words; word < words; ++word) {
      row.write(word, edge[word]);
    }
    std::copy_n(edge, planes.pitch - 1, planes.written + y * planes.pitch);
  }
}

void write_new_edges(const BitPlanes &planes, Band band, const View &out) {
  const hn::CappedTag<uint64_t, BitPlanes::kVectorWords> d;
  for (int64_t y = band.begin; y < band.end; ++y) {
    const uint64_t *edge = planes.edge + y * planes.pitch;
    const uint64_t *written = planes.written + y * planes.pitch;
    const ByteRow row(out, y);
    for (int64_t i = 0; i < planes.words; i += static_cast<int64_t>(hn::Lanes(d))) {
      uint64_t changed = bits_of(d, hn::Ne(hn::LoadU(d, edge + i), hn::LoadU(d, written + i)));
      for (; changed != 0; changed &= changed - 1) {
        const int64_t word = i + __builtin_ctzll(changed);
        row.write(word, edge[word]);
      }
    }
  }
}

}  // namespace gpuimg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpuimg::cpu {

HWY_EXPORT(trim_planes);
HWY_EXPORT(write_edges);
HWY_EXPORT(write_new_edges);

void trim_planes(const BitPlanes &planes, Band band, int64_t width, const View *mask) {
  HWY_DYNAMIC_DISPATCH(trim_planes)(planes, band, width, mask);
}

void write_edges(const BitPlanes &planes, Band band, const View &out) {
  HWY_DYNAMIC_DISPATCH(write_edges)(planes, band, out);
}

void write_new_edges(const BitPlanes &planes, Band band, const View &out) {
  HWY_DYNAMIC_DISPATCH(write_new_edges)(planes, band, out);
}

}  // namespace gpuimg::cpu
#endif
