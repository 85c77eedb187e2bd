// Pixels to bit planes in one pass: gradients, magnitude, thinning and both thresholds.
// A thread walks down its band with three rows of magnitudes in the L1 cache. L1 magnitudes take 16-bit
// lanes and L2 ones 32-bit. The vector instructions bound the time.
#include "kernels/cpu/canny/thinning.hpp"

#include <algorithm>
#include <array>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/canny/thinning.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpuimg::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#include "kernels/cpu/canny/mask_bits.inc"
#include "kernels/cpu/canny/pixel_rows.inc"

constexpr int kTan22 = 13573;  // 32768 tan(22.5 degrees), as OpenCV rounds it

template <class T>
using Tag = hn::CappedTag<T, 64 / sizeof(T)>;

template <class D, class From>
HWY_INLINE hn::Vec<D> load_as(D d, const From *from) {
  if constexpr (std::is_same_v<hn::TFromD<D>, From>) {
    return hn::LoadU(d, from);
  } else {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<From, D>(), from));
  }
}

template <class D, class To>
HWY_INLINE void store_as(hn::Vec<D> value, D d, To *to) {
  if constexpr (std::is_same_v<hn::TFromD<D>, To>) {
    hn::StoreU(value, d, to);
  } else {
    const hn::Rebind<To, D> narrow;
    hn::StoreU(hn::DemoteTo(narrow, value), narrow, to);
  }
}

// M is the type of the magnitude: int16_t for L1, int32_t for L2 and for the caller's gradients.
template <class M>
struct GradientRow {
  int16_t *gx;
  int16_t *gy;
  M *magnitude;
};

template <class D>
HWY_INLINE hn::Vec<D> magnitude_of(D /*d*/, bool l2, hn::Vec<D> gx, hn::Vec<D> gy) {
  return l2 ? hn::Add(hn::Mul(gx, gx), hn::Mul(gy, gy)) : hn::Add(hn::Abs(gx), hn::Abs(gy));
}

template <class M, class Sample>
void sobel3_row(const Sample *const *rows, int64_t width, GradientRow<M> out) {
  const Tag<M> d;
  const Sample *up = rows[0];
  const Sample *middle = rows[1];
  const Sample *down = rows[2];
  for (int64_t x = 0; x < width; x += static_cast<int64_t>(hn::Lanes(d))) {
    const auto falling = hn::Sub(load_as(d, down + x + 1), load_as(d, up + x - 1));
    const auto rising = hn::Sub(load_as(d, up + x + 1), load_as(d, down + x - 1));
    const auto across = hn::Sub(load_as(d, middle + x + 1), load_as(d, middle + x - 1));
    const auto along = hn::Sub(load_as(d, down + x), load_as(d, up + x));
    const auto gx = hn::Add(hn::Add(falling, rising), hn::Add(across, across));
    const auto gy = hn::Add(hn::Sub(falling, rising), hn::Add(along, along));
    store_as(gx, d, out.gx + x);
    store_as(gy, d, out.gy + x);
    hn::StoreU(magnitude_of(d, sizeof(M) == sizeof(int32_t), gx, gy), d, out.magnitude + x);
  }
}

// out[x] = sum over k of taps[k] * sources[k][x], divided by 2^shift with halves to even. Sum must hold it.
template <class Sum, class From>
void correlate(const From *const *sources, const int *taps, int count, int shift, int64_t width,
               int16_t *out) {
  const Tag<Sum> d;
  for (int64_t x = 0; x < width; x += static_cast<int64_t>(hn::Lanes(d))) {
    auto sum = hn::Zero(d);
    for (int k = 0; k < count; ++k) {
      sum = hn::Add(sum, hn::Mul(load_as(d, sources[k] + x), hn::Set(d, static_cast<Sum>(taps[k]))));
    }
    if (shift > 0) {
      const auto odd = hn::And(hn::ShiftRightSame(sum, shift), hn::Set(d, 1));
      const auto under_half = hn::Set(d, static_cast<Sum>((1 << (shift - 1)) - 1));
      sum = hn::ShiftRightSame(hn::Add(hn::Add(sum, under_half), odd), shift);
    }
    store_as(sum, d, out + x);
  }
}

// One gradient component at any aperture: down the columns into `partial`, then along the row.
void separable_row(const CannyJob &job, const uint8_t *const *rows, const int *vertical,
                   const int *horizontal, int64_t width, int16_t *partial, int16_t *out) {
  const int count = 2 * job.taps.radius + 1;
  std::array<const uint8_t *, MAX_TAPS> from_left{};
  std::array<const int16_t *, MAX_TAPS> shifted{};
  for (int k = 0; k < count; ++k) {
    from_left[k] = rows[k] - job.taps.radius;
    shifted[k] = partial + k;
  }
  correlate<int16_t>(from_left.data(), vertical, count, 0, width + count - 1, partial);
  if (job.taps.shift > 0) {
    correlate<int32_t>(shifted.data(), horizontal, count, job.taps.shift, width, out);
  } else {
    correlate<int16_t>(shifted.data(), horizontal, count, 0, width, out);
  }
}

template <class M>
void fill_magnitudes(bool l2, int64_t width, GradientRow<M> row) {
  const Tag<M> d;
  for (int64_t x = 0; x < width; x += static_cast<int64_t>(hn::Lanes(d))) {
    hn::StoreU(magnitude_of(d, l2, load_as(d, row.gx + x), load_as(d, row.gy + x)), d, row.magnitude + x);
  }
}

// Ties go to the earlier channel.
template <class M>
void keep_steeper(int64_t width, GradientRow<M> later, GradientRow<M> best) {
  const Tag<M> d;
  for (int64_t x = 0; x < width; x += static_cast<int64_t>(hn::Lanes(d))) {
    const auto challenger = hn::LoadU(d, later.magnitude + x);
    const auto holder = hn::LoadU(d, best.magnitude + x);
    const auto wins = hn::Gt(challenger, holder);
    store_as(hn::IfThenElse(wins, load_as(d, later.gx + x), load_as(d, best.gx + x)), d, best.gx + x);
    store_as(hn::IfThenElse(wins, load_as(d, later.gy + x), load_as(d, best.gy + x)), d, best.gy + x);
    hn::StoreU(hn::Max(challenger, holder), d, best.magnitude + x);
  }
}

// floor(|gx| tan 22.5). OpenCV's tests 32768 |gy| < 13573 |gx| and 32768 |gy| > 79109 |gx| become
// |gy| <= this and |gy| > this + 2 |gx|: 13573 is odd, so the product divides evenly only at gx = 0.
template <class D>
HWY_INLINE hn::Vec<D> times_tan22(D d, hn::Vec<D> value) {
  if constexpr (sizeof(hn::TFromD<D>) == sizeof(int16_t)) {
    return hn::MulHigh(value, hn::Set(d, 2 * kTan22));
  } else {
    return hn::ShiftRight<15>(hn::Mul(value, hn::Set(d, kTan22)));
  }
}

template <class M>
M capped(int32_t threshold) {
  return static_cast<M>(std::min<int32_t>(threshold, std::numeric_limits<M>::max()));
}

template <class M>
void thin_row(const CannyJob &job, const M *up, GradientRow<M> row, const M *down, const ThinnedRow &to) {
  const M *middle = row.magnitude;
  threshold_ridges(Tag<M>(), middle, capped<M>(job.low), capped<M>(job.high), to,
                   [=](int64_t x, hn::Vec<Tag<M>> own) HWY_ATTR {
                     const Tag<M> d;
                     const auto gx = load_as(d, row.gx + x);
                     const auto gy = load_as(d, row.gy + x);
                     const auto run = hn::Abs(gx);
                     const auto rise = hn::Abs(gy);
                     const auto shallow = times_tan22(d, run);
                     const auto not_horizontal = hn::Gt(rise, shallow);
                     const auto vertical = hn::Gt(rise, hn::Add(shallow, hn::Add(run, run)));
                     const auto opposite_signs = hn::Lt(hn::Xor(gx, gy), hn::Zero(d));

                     // What the pixel must exceed in each direction. Ties break towards the left and top
                     // neighbour, as in OpenCV: the pixel may equal its right or lower one.
                     const auto one = hn::Set(d, 1);
                     const auto sideways =
                         hn::Max(hn::LoadU(d, middle + x - 1), hn::Sub(hn::LoadU(d, middle + x + 1), one));
                     const auto upright = hn::Max(hn::LoadU(d, up + x), hn::Sub(hn::LoadU(d, down + x), one));
                     const auto falling = hn::Max(hn::LoadU(d, up + x - 1), hn::LoadU(d, down + x + 1));
                     const auto rising = hn::Max(hn::LoadU(d, up + x + 1), hn::LoadU(d, down + x - 1));
                     const auto steep =
                         hn::IfThenElse(vertical, upright, hn::IfThenElse(opposite_signs, rising, falling));
                     return hn::Gt(own, hn::IfThenElse(not_horizontal, steep, sideways));
                   });
}

// Whether a * b > c * d, exactly.
template <class D>
HWY_INLINE hn::Mask<D> product_exceeds(D tag, hn::Vec<D> a, hn::Vec<D> b, hn::Vec<D> c, hn::Vec<D> d) {
  const hn::RebindToUnsigned<D> low;
  const auto carry =
      hn::RebindMask(tag, hn::Gt(hn::BitCast(low, hn::Mul(a, b)), hn::BitCast(low, hn::Mul(c, d))));
  const auto high = hn::MulHigh(a, b);
  return hn::Gt(hn::IfThenElse(carry, hn::Add(high, hn::Set(tag, 1)), high), hn::MulHigh(c, d));
}

// Compares with the magnitudes interpolated where the gradient leaves the 3 x 3 pixels, without dividing.
void thin_blurred_row(const CannyJob &job, const int16_t *up, GradientRow<int16_t> row, const int16_t *down,
                      const ThinnedRow &to) {
  using D = Tag<int16_t>;
  const int16_t *middle = row.magnitude;
  threshold_ridges(
      D(), middle, capped<int16_t>(job.low), capped<int16_t>(job.high), to,
      [=](int64_t x, hn::Vec<D> own) HWY_ATTR {
        const D d;
        const auto at = [&](const int16_t *samples, int64_t dx)
                            HWY_ATTR { return hn::LoadU(d, samples + x + dx); };
        const auto gx = at(row.gx, 0);
        const auto gy = at(row.gy, 0);
        const auto sideways = hn::Gt(hn::Abs(gx), hn::Abs(gy));
        const auto rising = hn::Lt(hn::Xor(gx, gy), hn::Zero(d));
        const auto major = hn::Max(hn::Abs(gx), hn::Abs(gy));
        const auto minor = hn::Sub(own, major);
        const auto before = hn::IfThenElse(sideways, at(middle, -1), at(up, 0));
        const auto after = hn::IfThenElse(sideways, at(middle, 1), at(down, 0));
        const auto corner_before =
            hn::IfThenElse(rising, hn::IfThenElse(sideways, at(down, -1), at(up, 1)), at(up, -1));
        const auto corner_after =
            hn::IfThenElse(rising, hn::IfThenElse(sideways, at(up, 1), at(down, -1)), at(down, 1));
        return hn::AndNot(
            product_exceeds(d, minor, hn::Sub(corner_after, after), major, hn::Sub(own, after)),
            product_exceeds(d, major, hn::Sub(own, before), minor, hn::Sub(corner_before, before)));
      });
}

template <class M>
class BandThinner {
 public:
  BandThinner(const CannyJob &job, const View &frame, ThinningScratch &scratch)
      : job_(job),
        frame_(frame),
        blur_(job.blur && job.blur->fixed ? &*job.blur->fixed : nullptr),
        channel_count_(job.takes_gradients() ? 0 : frame.colour_channels()),
        channels_(scratch.channels) {
    channels_.resize(std::max<size_t>(channels_.size(), channel_count_));
    for (int64_t i = 0; i < channel_count_; ++i) {
      if (blur_ != nullptr) {
        channels_[i].blurred.reset(3, frame.width, MAX_TAPS / 2);
        channels_[i].blur.start(*blur_, frame.channel(i));
      } else {
        channels_[i].pixels.reset(2 * job.taps.radius + 1, frame.width, MAX_TAPS / 2);
      }
    }
    scratch.components.reset(2 * std::ssize(gradients_), frame.width, MAX_TAPS);
    scratch.magnitudes.reset(std::ssize(gradients_), frame.width, 1);
    for (int64_t i = 0; i < std::ssize(gradients_); ++i) {
      gradients_[i] = {scratch.components.at(2 * i), scratch.components.at(2 * i + 1),
                       reinterpret_cast<M *>(scratch.magnitudes.at(i))};
    }
  }

  void run(Band band, const BitPlanes &planes, const View *soon_written) {
    find_gradients(band.begin - 1);
    find_gradients(band.begin);
    for (int64_t y = band.begin; y < band.end; ++y) {
      find_gradients(y + 1);
      auto *thin = thin_row<M>;
      if constexpr (std::is_same_v<M, int16_t>) {
        thin = blur_ != nullptr ? thin_blurred_row : thin;
      }
      thin(job_, gradient(y - 1).magnitude, gradient(y), gradient(y + 1).magnitude,
           thinned_row(job_, frame_, y, planes, soon_written));
    }
  }

 private:
  // Only the magnitudes are needed for three rows, and the L1 cache is tight. y is at least -1.
  [[nodiscard]] GradientRow<M> gradient(int64_t y) const {
    return {gradients_[y & 1].gx, gradients_[y & 1].gy, gradients_[(y + 3) % 3].magnitude};
  }

  // The rows of the job's taps around y, with the border replicated. make(y, row) fills a new one.
  template <class Sample, class Make>
  HWY_INLINE std::array<const Sample *, MAX_TAPS> rows_around(int64_t y, RowRing<Sample> &ring,
                                                              const Make &make) {
    const int radius = job_.taps.radius;
    const auto inside = [&](int64_t at) { return std::clamp<int64_t>(at, 0, frame_.height - 1); };
    ring.advance(inside(y - radius), inside(y + radius), [&](int64_t at, Sample *row) HWY_ATTR {
      make(at, row);
      std::fill_n(row - MAX_TAPS / 2, MAX_TAPS / 2, row[0]);
      std::fill_n(row + frame_.width, MAX_TAPS / 2, row[frame_.width - 1]);
    });
    std::array<const Sample *, MAX_TAPS> rows{};
    for (int k = -radius; k <= radius; ++k) {
      rows[radius + k] = ring.at(inside(y + k));
    }
    return rows;
  }

  void channel_gradients(int64_t y, int64_t channel, GradientRow<M> out) {
    ThinningScratch::Channel &own = channels_[channel];
    if (blur_ != nullptr) {
      const auto rows = rows_around(y, own.blurred, [&](int64_t at, int16_t *row) {
        own.blur.blur_row(at, blur_->fraction_bits, reinterpret_cast<uint16_t *>(row));
      });
      sobel3_row(rows.data(), frame_.width, out);
      return;
    }
    const auto rows = rows_around(y, own.pixels, [&](int64_t at, uint8_t *row) HWY_ATTR {
      copy_pixels<0>(frame_.at<const uint8_t>(0, at, 0, channel), frame_.x_stride, frame_.width, row);
    });
    if (job_.is_sobel3()) {
      sobel3_row(rows.data(), frame_.width, out);
      return;
    }
    int16_t *partial = gradients_[2].gx;
    const int *derivative = job_.taps.derivative;
    const int *smoothing = job_.taps.smoothing;
    separable_row(job_, rows.data(), smoothing, derivative, frame_.width, partial, out.gx);
    separable_row(job_, rows.data(), derivative, smoothing, frame_.width, partial, out.gy);
    fill_magnitudes(job_.l2, frame_.width, out);
  }

  // -32768 becomes -32767, so that the L2 magnitude fits.
  void take_gradients(int64_t y, GradientRow<M> out) {
    for (int64_t x = 0; x < frame_.width; ++x) {
      out.gx[x] = std::max<int16_t>(*frame_.at<int16_t>(x, y, 0, 0), -INT16_MAX);
      out.gy[x] = std::max<int16_t>(*frame_.at<int16_t>(x, y, 0, 1), -INT16_MAX);
    }
    fill_magnitudes(job_.l2, frame_.width, out);
  }

  // The magnitude is zero outside the image.
  void find_gradients(int64_t y) {
    const GradientRow<M> row = gradient(y);
    row.magnitude[-1] = 0;
    if (y < 0 || y >= frame_.height) {
      std::fill_n(row.magnitude, frame_.width + 1, M{0});
      return;
    }
    if (job_.takes_gradients()) {
      take_gradients(y, row);
    } else {
      channel_gradients(y, 0, row);
    }
    for (int64_t channel = 1; channel < channel_count_; ++channel) {
      channel_gradients(y, channel, gradients_.back());
      keep_steeper(frame_.width, gradients_.back(), row);
    }
    row.magnitude[frame_.width] = 0;
  }

  const CannyJob &job_;
  const View &frame_;
  const FixedBlur *blur_;
  int64_t channel_count_;
  std::vector<ThinningScratch::Channel> &channels_;
  std::array<GradientRow<M>, 4> gradients_{};  // the rings, a spare gx, and a row for a further channel
};

}  // namespace

void thin_band(const CannyJob &job, const View &frame, Band band, const BitPlanes &planes,
               const View *soon_written, ThinningScratch &scratch) {
  if (job.l2 || job.takes_gradients()) {
    BandThinner<int32_t>(job, frame, scratch).run(band, planes, soon_written);
  } else {
    BandThinner<int16_t>(job, frame, scratch).run(band, planes, soon_written);
  }
}

}  // namespace gpuimg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpuimg::cpu {

HWY_EXPORT(thin_band);

void thin_band(const CannyJob &job, const View &frame, Band band, const BitPlanes &planes,
               const View *soon_written, ThinningScratch &scratch) {
  HWY_DYNAMIC_DISPATCH(thin_band)(job, frame, band, planes, soon_written, scratch);
}

}  // namespace gpuimg::cpu
#endif
