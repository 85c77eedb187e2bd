// Each loop makes two vectors at a time, which share the weights. Vector arithmetic bounds the time.
// This file is compiled without contraction, so that it gets the bits that the GPUs get.
#include "kernels/cpu/canny/real_blur.hpp"

#include <algorithm>

#include "core/sample.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/canny/real_blur.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpuimg::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Reals = hn::CappedTag<float, 16>;

template <class T>
void read_as_reals(const T *from, int64_t step, int64_t count, float *HWY_RESTRICT to) {
  if (step == 1) {
    for (int64_t x = 0; x < count; ++x) {
      to[x] = static_cast<float>(from[x]);
    }
    return;
  }
  for (int64_t x = 0; x < count; ++x) {
    to[x] = static_cast<float>(from[x * step]);
  }
}

void read(const View &channel, int64_t y, float *to) {
  visit_sample_type(channel.type, [&](auto zero) {
    read_as_reals(channel.at<const decltype(zero)>(0, y), channel.x_stride / int64_t{sizeof zero},
                  channel.width, to);
  });
}

void read_256ths(const uint16_t *from, int64_t width, float *HWY_RESTRICT to) {
  for (int64_t x = 0; x < width; ++x) {
    to[x] = static_cast<float>(from[x]) * (1.0F / 256);
  }
}

HWY_INLINE hn::Vec<Reals> weighed(hn::Vec<Reals> weight, const float *neighbours, hn::Vec<Reals> own) {
  return hn::Mul(weight, hn::Sub(hn::LoadU(Reals(), neighbours), own));
}

void blur_down(const float *own, std::span<const Tap> taps, float scale, int64_t width, float *to) {
  const Reals d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  for (int64_t x = 0; x < width; x += 2 * lanes) {
    const auto left = hn::LoadU(d, own + x);
    const auto right = hn::LoadU(d, own + x + lanes);
    auto left_sum = hn::Zero(d);
    auto right_sum = hn::Zero(d);
    for (const Tap &tap : taps) {
      const auto weight = hn::Set(d, tap.weight);
      left_sum = hn::Add(left_sum, weighed(weight, tap.row + x, left));
      right_sum = hn::Add(right_sum, weighed(weight, tap.row + x + lanes, right));
    }
    hn::StoreU(hn::Add(left, hn::Mul(hn::Set(d, scale), left_sum)), d, to + x);
    hn::StoreU(hn::Add(right, hn::Mul(hn::Set(d, scale), right_sum)), d, to + x + lanes);
  }
}

// Two vectors from x on. Near the row's ends, the terms of missing neighbours become 0.
template <bool kNearEnd>
HWY_INLINE void blur_two_along(const float *row, std::span<const float> weights, const float *scales,
                               int64_t width, int64_t x, float *to) {
  const Reals d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const auto first_lanes = [&](int64_t count)
                               HWY_ATTR { return hn::FirstN(d, std::clamp<int64_t>(count, 0, lanes)); };
  const auto left = hn::LoadU(d, row + x);
  const auto right = hn::LoadU(d, row + x + lanes);
  auto left_sum = hn::Zero(d);
  auto right_sum = hn::Zero(d);
  for (int64_t k = 1; k <= std::ssize(weights); ++k) {
    const auto weight = hn::Set(d, weights[k - 1]);
    const auto add_both = [&](hn::Vec<Reals> sum, int64_t at, hn::Vec<Reals> own) HWY_ATTR {
      auto before = weighed(weight, row + at - k, own);
      auto after = weighed(weight, row + at + k, own);
      if constexpr (kNearEnd) {
        before = hn::IfThenZeroElse(first_lanes(k - at), before);
        after = hn::IfThenElseZero(first_lanes(width - k - at), after);
      }
      return hn::Add(hn::Add(sum, before), after);
    };
    left_sum = add_both(left_sum, x, left);
    right_sum = add_both(right_sum, x + lanes, right);
  }
  hn::StoreU(hn::Add(left, hn::Mul(hn::LoadU(d, scales + x), left_sum)), d, to + x);
  hn::StoreU(hn::Add(right, hn::Mul(hn::LoadU(d, scales + x + lanes), right_sum)), d, to + x + lanes);
}

void blur_along(const float *row, std::span<const float> weights, const float *scales, int64_t width,
                float *to) {
  const auto step = static_cast<int64_t>(2 * hn::Lanes(Reals()));
  for (int64_t x = 0; x < width; x += step) {
    if (x < std::ssize(weights) || x + step + std::ssize(weights) > width) {
      blur_two_along<true>(row, weights, scales, width, x, to);
    } else {
      blur_two_along<false>(row, weights, scales, width, x, to);
    }
  }
}

}  // namespace

RealBlurKernels real_blur_kernels() {
  return {read, read_256ths, blur_down, blur_along};
}

}  // namespace gpuimg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpuimg::cpu {

HWY_EXPORT(real_blur_kernels);

RealBlurKernels real_blur_kernels() {
  return HWY_DYNAMIC_DISPATCH(real_blur_kernels)();
}

}  // namespace gpuimg::cpu
#endif
