// Between a byte a pixel and a bit a pixel, a vector at a time.
#include "kernels/cpu/canny/bit_planes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/canny/bit_planes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpuimg::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void pack_row(const int8_t *classes, int64_t words, uint64_t *weak, uint64_t *strong) {
  for (int64_t word = 0; word < words; ++word) {
    const hn::CappedTag<int8_t, BitPlanes::kWordBits> d;
    uint64_t weak_bits = 0;
    uint64_t strong_bits = 0;
    for (size_t x = 0; x < BitPlanes::kWordBits; x += hn::Lanes(d)) {
      const auto value = hn::LoadU(d, classes + word * BitPlanes::kWordBits + x);
      uint64_t bits = 0;  // filled from its low byte: all supported processors are little-endian
      hn::StoreMaskBits(d, hn::Lt(value, hn::Zero(d)), reinterpret_cast<uint8_t *>(&bits));
      weak_bits |= bits << x;
      hn::StoreMaskBits(d, hn::Eq(value, hn::Set(d, -2)), reinterpret_cast<uint8_t *>(&bits));
      strong_bits |= bits << x;
    }
    weak[word] = weak_bits;
    strong[word] = strong_bits;
  }
}

void store_classes(int8_t *classes, const View *mask, int64_t width, int64_t y, const BitPlanes &planes) {
  if (mask != nullptr) {
    const auto *allowed = mask->at<const uint8_t>(0, y);
    for (int64_t x = 0, step = mask->x_stride; x < width; ++x) {
      classes[x] = static_cast<int8_t>(classes[x] & -static_cast<int>(allowed[x * step] != 0));
    }
  }
  std::fill(classes + width, classes + planes.words * BitPlanes::kWordBits, 0);
  uint64_t *weak = planes.weak + y * planes.pitch;
  uint64_t *edge = planes.edge + y * planes.pitch;
  pack_row(classes, planes.words, weak, edge);
  for (uint64_t *row : {weak, edge}) {
    row[-1] = 0;
    std::fill(row + planes.words, row + planes.pitch - 1, 0);
  }
}

void write_edges(const BitPlanes &planes, Band band, const View &out) {
  const hn::CappedTag<uint8_t, BitPlanes::kWordBits> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const int64_t width = out.width;
  const int64_t step = out.x_stride;
  const int64_t vector_width = step == 1 && lanes >= 8 ? width - width % lanes : 0;
  for (int64_t y = band.begin; y < band.end; ++y) {
    const auto *bits = reinterpret_cast<const uint8_t *>(planes.edge + y * planes.pitch);
    auto *row = out.at<uint8_t>(0, y);
    for (int64_t x = 0; x < vector_width; x += lanes) {
      hn::StoreU(hn::VecFromMask(d, hn::LoadMaskBits(d, bits + x / 8)), d, row + x);
    }
    for (int64_t x = vector_width; x < width; ++x) {
      row[x * step] = static_cast<uint8_t>(255 * ((bits[x / 8] >> (x % 8)) & 1));
    }
  }
}

}  // namespace gpuimg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpuimg::cpu {

HWY_EXPORT(store_classes);
HWY_EXPORT(write_edges);

void store_classes(int8_t *classes, const View *mask, int64_t width, int64_t y, const BitPlanes &planes) {
  HWY_DYNAMIC_DISPATCH(store_classes)(classes, mask, width, y, planes);
}

void write_edges(const BitPlanes &planes, Band band, const View &out) {
  HWY_DYNAMIC_DISPATCH(write_edges)(planes, band, out);
}

}  // namespace gpuimg::cpu
#endif
