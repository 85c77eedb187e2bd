// Down the columns and then along the row, in 16-bit lanes: a mean, a product and a sum for each distance.
// Those instructions bound the time.
#include "kernels/cpu/canny/fixed_blur.hpp"

#include <algorithm>
#include <array>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/canny/fixed_blur.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpuimg::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#include "kernels/cpu/canny/pixel_rows.inc"

constexpr int64_t kMostLanes = kRowOverrun / 4;
using Samples = hn::CappedTag<uint16_t, kMostLanes>;

// row_at(k) is the row of the neighbours at the signed distance k. Four vectors share each weight.
template <class RowAt>
HWY_INLINE void weigh(const uint16_t *weights, int64_t radius, const RowAt &row_at, int shift, int64_t width,
                      uint16_t *to) {
  const Samples d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  for (int64_t x = 0; x < width; x += 4 * lanes) {
    const auto own = [&](int64_t i) HWY_ATTR {
      return hn::MulHigh(hn::LoadU(d, row_at(0) + x + i * lanes), hn::LoadU(d, weights));
    };
    auto first = own(0);
    auto second = own(1);
    auto third = own(2);
    auto fourth = own(3);
    for (int64_t k = 1; k <= radius; ++k) {
      const auto weight = hn::LoadU(d, weights + k * lanes);
      const uint16_t *before = row_at(-k) + x;
      const uint16_t *after = row_at(k) + x;
      const auto term = [&](int64_t i) HWY_ATTR {
        return hn::MulHigh(
            hn::AverageRound(hn::LoadU(d, before + i * lanes), hn::LoadU(d, after + i * lanes)), weight);
      };
      first = hn::Add(first, term(0));
      second = hn::Add(second, term(1));
      third = hn::Add(third, term(2));
      fourth = hn::Add(fourth, term(3));
    }
    const auto store = [&](int64_t i, hn::Vec<Samples> sums) HWY_ATTR {
      hn::StoreU(shift == 0 ? sums : hn::MulHigh(sums, hn::Set(d, static_cast<uint16_t>(65536 >> shift))), d,
                 to + x + i * lanes);
    };
    store(0, first);
    store(1, second);
    store(2, third);
    store(3, fourth);
  }
}

}  // namespace

// The frame is mirrored once at each border.
void blur_fixed_row(FixedBlurRows &state, int64_t y, int fraction_bits, uint16_t *to) {
  const Samples d;
  const int64_t radius = state.blur->radius;
  const int64_t width = state.channel.width;
  const int64_t last = state.channel.height - 1;
  state.sources.advance(y - radius, std::min(y + radius, last), [&](int64_t at, uint16_t *row) HWY_ATTR {
    copy_pixels<8>(state.channel.at<const uint8_t>(0, at), state.channel.x_stride, width, row);
  });
  HWY_ALIGN std::array<uint16_t, (MAX_FIXED_RADIUS + 1) * kMostLanes> weights;  // a vector for each distance
  std::array<const uint16_t *, 2 * MAX_FIXED_RADIUS + 1> rows;
  for (int64_t k = 0; k <= radius; ++k) {
    hn::StoreU(hn::Set(d, static_cast<uint16_t>(state.blur->weights[k])), d, &weights[k * hn::Lanes(d)]);
    rows[radius - k] = state.sources.at(std::max(y - k, k - y - 1));
    rows[radius + k] = state.sources.at(std::min(y + k, 2 * last + 1 - y - k));
  }
  uint16_t *half = state.half_blurred.at(0);
  weigh(
      weights.data(), radius, [middle = &rows[radius]](int64_t k) { return middle[k]; }, 0, width, half);
  for (int64_t k = 0; k < radius; ++k) {
    half[-1 - k] = half[k];
    half[width + k] = half[width - 1 - k];
  }
  weigh(
      weights.data(), radius, [half](int64_t k) { return half + k; }, 8 - fraction_bits, width, to);
}

}  // namespace gpuimg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpuimg::cpu {

HWY_EXPORT(blur_fixed_row);

void FixedBlurRows::start(const FixedBlur &weights, const View &pixels) {
  blur = &weights;
  channel = pixels;
  sources.reset(2 * weights.radius + 1, pixels.width, 0);
  half_blurred.reset(1, pixels.width, weights.radius);
}

void FixedBlurRows::blur_row(int64_t y, int fraction_bits, uint16_t *to) {
  HWY_DYNAMIC_DISPATCH(blur_fixed_row)(*this, y, fraction_bits, to);
}

}  // namespace gpuimg::cpu
#endif
