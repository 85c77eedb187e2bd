// Pixels to bit planes in one pass: gradients, magnitude, thinning and both thresholds.
// A thread walks down its band with three rows of magnitudes in the L1 cache. L1 magnitudes take 16-bit
// lanes and L2 ones 32-bit. No branch depends on the image, so the time is that of the vector instructions.
#include "kernels/cpu/canny/thinning.hpp"

#include <array>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/canny/thinning.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpuimg::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Each scratch row has this many elements before and after it, for neighbours and for a vector's overrun.
constexpr int64_t kMargin = 64;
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

template <class M>
void sobel3_row(const uint8_t *const *rows, int64_t width, GradientRow<M> out) {
  const Tag<M> d;
  const uint8_t *up = rows[0];
  const uint8_t *middle = rows[1];
  const uint8_t *down = rows[2];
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

// Writes classes as store_classes takes them.
template <class M>
void classify_row(const CannyJob &job, const M *up, GradientRow<M> row, const M *down, int64_t width,
                  int8_t *classes) {
  const Tag<M> d;
  const auto low = hn::Set(d, static_cast<M>(std::min<int32_t>(job.low, std::numeric_limits<M>::max())));
  const auto high = hn::Set(d, static_cast<M>(std::min<int32_t>(job.high, std::numeric_limits<M>::max())));
  const M *middle = row.magnitude;
  for (int64_t x = 0; x < width; x += static_cast<int64_t>(hn::Lanes(d))) {
    const auto gx = load_as(d, row.gx + x);
    const auto gy = load_as(d, row.gy + x);
    const auto run = hn::Abs(gx);
    const auto rise = hn::Abs(gy);
    const auto shallow = times_tan22(d, run);
    const auto not_horizontal = hn::Gt(rise, shallow);
    const auto vertical = hn::Gt(rise, hn::Add(shallow, hn::Add(run, run)));
    const auto opposite_signs = hn::Lt(hn::Xor(gx, gy), hn::Zero(d));

    // What the pixel must exceed in each direction. Ties break towards the left and top neighbour, as in
    // OpenCV: the pixel may equal its right or lower one.
    const auto one = hn::Set(d, 1);
    const auto sideways = hn::Max(hn::LoadU(d, middle + x - 1), hn::Sub(hn::LoadU(d, middle + x + 1), one));
    const auto upright = hn::Max(hn::LoadU(d, up + x), hn::Sub(hn::LoadU(d, down + x), one));
    const auto falling = hn::Max(hn::LoadU(d, up + x - 1), hn::LoadU(d, down + x + 1));
    const auto rising = hn::Max(hn::LoadU(d, up + x + 1), hn::LoadU(d, down + x - 1));
    const auto steep = hn::IfThenElse(vertical, upright, hn::IfThenElse(opposite_signs, rising, falling));
    const auto rival = hn::IfThenElse(not_horizontal, steep, sideways);

    const auto magnitude = hn::LoadU(d, middle + x);
    const auto weak = hn::VecFromMask(d, hn::Gt(magnitude, hn::Max(rival, low)));
    const auto strong = hn::VecFromMask(d, hn::Gt(magnitude, hn::Max(rival, high)));
    store_as(hn::Add(weak, strong), d, classes + x);
  }
}

template <class M>
class BandThinner {
 public:
  BandThinner(const CannyJob &job, const View &frame, Buffer &scratch)
      : job_(job),
        frame_(frame),
        taps_(2 * job.taps.radius + 1),
        pixel_channels_(job.takes_gradients() ? 0 : frame.colour_channels()),
        row_length_(round_up(frame.width, BitPlanes::kWordBits) + 2 * kMargin) {
    const int64_t pixel_rows = taps_ * pixel_channels_;
    const int64_t gradient_bytes = 2 * sizeof(int16_t) + sizeof(M);
    const int64_t bytes = row_length_ * (pixel_rows + std::ssize(gradients_) * gradient_bytes + 3);
    next_ = scratch.reserve(bytes);
    std::memset(next_, 0, bytes);
    for (GradientRow<M> &row : gradients_) {
      row = {take_rows<int16_t>(1), take_rows<int16_t>(1), take_rows<M>(1)};
    }
    partial_ = take_rows<int16_t>(1);
    classes_ = take_rows<int8_t>(1);
    pixels_ = take_rows<uint8_t>(pixel_rows);
  }

  void run(Band band, const BitPlanes &planes) {
    for (int64_t y = band.begin - 1 - job_.taps.radius; y < band.begin - 1 + job_.taps.radius; ++y) {
      fetch_pixels(y);
    }
    find_gradients(band.begin - 1);
    find_gradients(band.begin);
    for (int64_t y = band.begin; y < band.end; ++y) {
      find_gradients(y + 1);
      classify_row(job_, gradient(y - 1).magnitude, gradient(y), gradient(y + 1).magnitude, frame_.width,
                   classes_);
      store_classes(classes_, job_.mask, frame_.width, y, planes);
    }
  }

 private:
  template <class T>
  T *take_rows(int64_t count) {
    T *first = reinterpret_cast<T *>(next_);
    next_ += count * row_length_ * static_cast<int64_t>(sizeof(T));
    return first + kMargin;
  }

  // Both rings are indexed by row numbers, which start a few rows above the image.
  [[nodiscard]] GradientRow<M> gradient(int64_t y) const { return gradients_[(y + 3) % 3]; }
  [[nodiscard]] uint8_t *pixels(int64_t y, int64_t channel) const {
    return pixels_ + (channel * taps_ + (y + taps_) % taps_) * row_length_;
  }

  // Copies a row into the ring, a channel at a time, with the border replicated.
  void fetch_pixels(int64_t y) {
    const int64_t width = frame_.width;
    const int64_t step = frame_.x_stride;
    for (int64_t channel = 0; channel < pixel_channels_; ++channel) {
      const auto *from =
          frame_.at<const uint8_t>(0, std::clamp<int64_t>(y, 0, frame_.height - 1), 0, channel);
      uint8_t *to = pixels(y, channel);
      if (step == 1) {
        std::memcpy(to, from, width);
      } else {
        for (int64_t x = 0; x < width; ++x) {
          to[x] = from[x * step];
        }
      }
      constexpr int kMaxRadius = MAX_TAPS / 2;
      std::memset(to - kMaxRadius, from[0], kMaxRadius);
      std::memset(to + width, from[(width - 1) * step], kMaxRadius);
    }
  }

  void channel_gradients(int64_t y, int64_t channel, GradientRow<M> out) {
    std::array<const uint8_t *, MAX_TAPS> rows{};
    for (int k = 0; k < taps_; ++k) {
      rows[k] = pixels(y - job_.taps.radius + k, channel);
    }
    if (job_.is_sobel3()) {
      sobel3_row(rows.data(), frame_.width, out);
      return;
    }
    const int *derivative = job_.taps.derivative;
    const int *smoothing = job_.taps.smoothing;
    separable_row(job_, rows.data(), smoothing, derivative, frame_.width, partial_, out.gx);
    separable_row(job_, rows.data(), derivative, smoothing, frame_.width, partial_, out.gy);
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
    fetch_pixels(y + job_.taps.radius);
    const GradientRow<M> row = gradient(y);
    if (y < 0 || y >= frame_.height) {
      std::fill_n(row.magnitude, frame_.width, M{0});
      return;
    }
    if (job_.takes_gradients()) {
      take_gradients(y, row);
    } else {
      channel_gradients(y, 0, row);
    }
    for (int64_t channel = 1; channel < pixel_channels_; ++channel) {
      channel_gradients(y, channel, gradients_.back());
      keep_steeper(frame_.width, gradients_.back(), row);
    }
    row.magnitude[frame_.width] = 0;
  }

  const CannyJob &job_;
  const View &frame_;
  int taps_;
  int64_t pixel_channels_;
  int64_t row_length_;
  std::byte *next_ = nullptr;
  std::array<GradientRow<M>, 4> gradients_{};  // a ring of three, and one for a further channel
  int16_t *partial_ = nullptr;
  int8_t *classes_ = nullptr;
  uint8_t *pixels_ = nullptr;
};

}  // namespace

void thin_band(const CannyJob &job, const View &frame, Band band, const BitPlanes &planes, Buffer &scratch) {
  if (job.l2 || job.takes_gradients()) {
    BandThinner<int32_t>(job, frame, scratch).run(band, planes);
  } else {
    BandThinner<int16_t>(job, frame, scratch).run(band, planes);
  }
}

}  // namespace gpuimg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpuimg::cpu {

HWY_EXPORT(thin_band);

void thin_band(const CannyJob &job, const View &frame, Band band, const BitPlanes &planes, Buffer &scratch) {
  HWY_DYNAMIC_DISPATCH(thin_band)(job, frame, band, planes, scratch);
}

}  // namespace gpuimg::cpu
#endif
