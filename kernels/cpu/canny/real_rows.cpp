// The vector form of real_gradients.cl and real_rules.cl. This file is compiled without contraction, so
// that it gets the bits that the GPUs get.
#include "kernels/cpu/canny/real_rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/canny/real_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpuimg::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#include "kernels/cpu/canny/mask_bits.inc"

using Reals = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Reals>;

HWY_INLINE int64_t lanes() {
  return static_cast<int64_t>(hn::Lanes(Reals()));
}

HWY_INLINE Vector load(const float *from) {
  return hn::LoadU(Reals(), from);
}

HWY_INLINE void store(Vector value, float *to) {
  hn::StoreU(value, Reals(), to);
}

HWY_INLINE Vector times(float factor, Vector value) {
  return hn::Mul(hn::Set(Reals(), factor), value);
}

template <bool kIsBounded>
HWY_INLINE void store_gradient(bool l2, Vector gx, Vector gy, const RealRow &to) {
  if constexpr (!kIsBounded) {
    const auto largest = hn::Set(Reals(), 0x1p40F);
    const auto smallest = hn::Set(Reals(), 0x1p-30F);
    const auto usable = hn::And(hn::Le(hn::Abs(gx), largest), hn::Le(hn::Abs(gy), largest));
    gx = hn::IfThenElseZero(hn::And(usable, hn::Ge(hn::Abs(gx), smallest)), gx);
    gy = hn::IfThenElseZero(hn::And(usable, hn::Ge(hn::Abs(gy), smallest)), gy);
  }
  store(gx, to.gx);
  store(gy, to.gy);
  store(l2 ? hn::Add(hn::Mul(gx, gx), hn::Mul(gy, gy)) : hn::Add(hn::Abs(gx), hn::Abs(gy)), to.magnitude);
}

template <bool kIsBounded>
void sobel3(bool l2, const float *const *rows, int64_t width, RealRow to) {
  const float *up = rows[0];
  const float *middle = rows[1];
  const float *down = rows[2];
  const auto smooth = [](Vector a, Vector b, Vector c)
                          HWY_ATTR { return hn::Add(hn::Add(a, hn::Add(b, b)), c); };
  for (int64_t x = 0; x < width; x += lanes()) {
    const auto smoothed = [&](int64_t at)
                              HWY_ATTR { return smooth(load(up + at), load(middle + at), load(down + at)); };
    const auto derived = [&](int64_t at) HWY_ATTR { return hn::Sub(load(down + at), load(up + at)); };
    store_gradient<kIsBounded>(l2, hn::Sub(smoothed(x + 1), smoothed(x - 1)),
                               smooth(derived(x - 1), derived(x), derived(x + 1)), to.from(x));
  }
}

// Down the columns into `spare`, then along the row. The derivative's taps go in pairs, from the outside in.
template <int kRadius>
void separable(const CannyJob &job, const float *const *rows, int64_t width, RealRow spare, RealRow to) {
  constexpr int kLast = 2 * kRadius;
  const Taps taps = job.taps;
  const bool l2 = job.l2;
  const auto smooth = [&](const auto &sample) HWY_ATTR {
    auto sum = times(static_cast<float>(taps.smoothing[0]), sample(0));
    for (int i = 1; i <= kLast; ++i) {
      sum = hn::Add(sum, times(static_cast<float>(taps.smoothing[i]), sample(i)));
    }
    return sum;
  };
  const auto derive = [&](const auto &sample) HWY_ATTR {
    auto sum = hn::Zero(Reals());
    for (int i = 0; i < kRadius; ++i) {
      sum = hn::Add(
          sum, times(static_cast<float>(taps.derivative[kLast - i]), hn::Sub(sample(kLast - i), sample(i))));
    }
    return sum;
  };
  for (int64_t x = -kRadius; x < width + kRadius; x += lanes()) {
    const auto column = [&](int i) HWY_ATTR { return load(rows[i] + x); };
    const Vector smoothed = smooth(column);
    store(derive(column), spare.gy + x);
    store(smoothed, spare.gx + x);
  }
  for (int64_t x = 0; x < width; x += lanes()) {
    const Vector gx = derive([&](int i) HWY_ATTR { return load(spare.gx + x + i - kRadius); });
    const Vector gy = smooth([&](int i) HWY_ATTR { return load(spare.gy + x + i - kRadius); });
    store_gradient<false>(l2, gx, gy, to.from(x));
  }
}

void correlate(const CannyJob &job, const float *const *rows, bool is_bounded, int64_t width, RealRow spare,
               RealRow to) {
  if (job.is_sobel3()) {
    (is_bounded ? sobel3<true> : sobel3<false>)(job.l2, rows, width, to);
  } else {
    const int radius = job.taps.radius;
    (radius == 1 ? separable<1> : radius == 2 ? separable<2> : separable<3>)(job, rows, width, spare, to);
  }
}

void take_gradients(bool l2, const float *gx, const float *gy, int64_t width, RealRow to) {
  for (int64_t x = 0; x < width; x += lanes()) {
    store_gradient<false>(l2, load(gx + x), load(gy + x), to.from(x));
  }
}

void keep_steeper(RealRow later, int64_t width, RealRow best) {
  for (int64_t x = 0; x < width; x += lanes()) {
    const auto wins = hn::Gt(load(later.magnitude + x), load(best.magnitude + x));
    for (const auto part : {&RealRow::gx, &RealRow::gy, &RealRow::magnitude}) {
      store(hn::IfThenElse(wins, load(later.*part + x), load(best.*part + x)), best.*part + x);
    }
  }
}

// Neither is -0, since store_gradient makes small components +0, and so does the difference of equal samples.
HWY_INLINE hn::Mask<Reals> signs_differ(Vector gx, Vector gy) {
  const hn::RebindToSigned<Reals> whole;
  return hn::RebindMask(Reals(), hn::Lt(hn::BitCast(whole, hn::Xor(gx, gy)), hn::Zero(whole)));
}

// OpenCV's rule: the nearest of four directions.
void thin_nearest(const CannyJob &job, const float *up, RealRow row, const float *down,
                  const ThinnedRow &to) {
  const float *middle = row.magnitude;
  threshold_ridges(Reals(), middle, job.real_low, job.real_high, to, [=](int64_t x, Vector own) HWY_ATTR {
    const Vector gx = load(row.gx + x);
    const Vector gy = load(row.gy + x);
    const auto sideways = hn::Lt(hn::Abs(gy), times(13573.0F / 32768, hn::Abs(gx)));
    const auto upright = hn::Gt(hn::Abs(gy), times(79109.0F / 32768, hn::Abs(gx)));
    const auto rising = signs_differ(gx, gy);
    const auto neighbour = [&](const float *other_row, int64_t side) HWY_ATTR {
      const Vector corner = hn::IfThenElse(rising, load(other_row + x - side), load(other_row + x + side));
      return hn::IfThenElse(sideways, load(middle + x + side),
                            hn::IfThenElse(upright, load(other_row + x), corner));
    };
    const Vector after = neighbour(down, 1);
    const auto ties = hn::And(hn::Or(sideways, upright), hn::Eq(own, after));
    return hn::And(hn::Gt(own, neighbour(up, -1)), hn::Or(hn::Gt(own, after), ties));
  });
}

// Compares with the magnitudes interpolated where the gradient leaves the 3 x 3 pixels, without dividing.
void thin_interpolated(const CannyJob &job, const float *up, RealRow row, const float *down,
                       const ThinnedRow &to) {
  const float *middle = row.magnitude;
  threshold_ridges(Reals(), middle, job.real_low, job.real_high, to, [=](int64_t x, Vector own) HWY_ATTR {
    const Vector gx = load(row.gx + x);
    const Vector gy = load(row.gy + x);
    const auto sideways = hn::Gt(hn::Abs(gx), hn::Abs(gy));
    const auto rising = signs_differ(gx, gy);
    const Vector major = hn::Max(hn::Abs(gx), hn::Abs(gy));
    const Vector minor = hn::Min(hn::Abs(gx), hn::Abs(gy));
    const Vector up_right = load(up + x + 1);
    const Vector down_left = load(down + x - 1);
    const Vector before = hn::IfThenElse(sideways, load(middle + x - 1), load(up + x));
    const Vector after = hn::IfThenElse(sideways, load(middle + x + 1), load(down + x));
    const Vector corner_before =
        hn::IfThenElse(rising, hn::IfThenElse(sideways, down_left, up_right), load(up + x - 1));
    const Vector corner_after =
        hn::IfThenElse(rising, hn::IfThenElse(sideways, up_right, down_left), load(down + x + 1));
    return hn::And(
        hn::Gt(hn::Mul(major, hn::Sub(own, before)), hn::Mul(minor, hn::Sub(corner_before, before))),
        hn::Ge(hn::Mul(major, hn::Sub(own, after)), hn::Mul(minor, hn::Sub(corner_after, after))));
  });
}

void thin(const CannyJob &job, const float *up, RealRow row, const float *down, const ThinnedRow &to) {
  (job.blur ? thin_interpolated : thin_nearest)(job, up, row, down, to);
}

}  // namespace

RealRowKernels real_row_kernels() {
  return {correlate, take_gradients, keep_steeper, thin};
}

}  // namespace gpuimg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpuimg::cpu {

HWY_EXPORT(real_row_kernels);

RealRowKernels real_row_kernels() {
  return HWY_DYNAMIC_DISPATCH(real_row_kernels)();
}

}  // namespace gpuimg::cpu
#endif
