// Even and odd columns are kept in separate rows of 16-bit lanes. So bytes are widened and narrowed without
// shuffles, and few loads straddle two cache lines. The vector instructions bound the time.
//
// Gradients are taken along the diagonals, as p = (gx + gy) / 2 and q = (gx - gy) / 2. Each is a few sums of
// neighbouring pixels, and the larger of |p| and |q| is half the L1 magnitude.
#include "kernels/cpu/canny/grey_thinning.hpp"

#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/canny/grey_thinning.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpuimg::cpu::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

bool thin_grey_band(const CannyJob & /*job*/, const View & /*frame*/, Band /*band*/,
                    const BitPlanes & /*planes*/, const View * /*soon_written*/,
                    GreyThinningScratch & /*scratch*/) {
  return false;
}

#else

namespace {

namespace hn = hwy::HWY_NAMESPACE;

#include "kernels/cpu/canny/mask_bits.inc"
#include "kernels/cpu/canny/pixel_rows.inc"

constexpr int64_t kWordPairs = BitPlanes::kWordBits / 2;
using Pairs = hn::CappedTag<int16_t, kWordPairs>;
using Vector = hn::Vec<Pairs>;

HWY_INLINE int64_t lanes() {
  return static_cast<int64_t>(hn::Lanes(Pairs()));
}

HWY_INLINE Vector load(const int16_t *from) {
  return hn::LoadU(Pairs(), from);
}

HWY_INLINE void store(Vector value, int16_t *to) {
  hn::StoreU(value, Pairs(), to);
}

HWY_INLINE Vector low_bytes(Vector pairs) {
  return hn::And(pairs, hn::Set(Pairs(), 0xff));
}

HWY_INLINE Vector high_bytes(Vector pairs) {
  return hn::BitCast(Pairs(), hn::ShiftRight<8>(hn::BitCast(hn::RebindToUnsigned<Pairs>(), pairs)));
}

// For each even column x: the sums of pixels x - 1 and x, x and x + 1, and x + 1 and x + 2.
struct Sums {
  int16_t *left;
  int16_t *middle;
  int16_t *right;
};

struct Diagonals {
  int16_t *even_p;
  int16_t *even_q;
  int16_t *odd_p;
  int16_t *odd_q;
};

// Halved.
struct Magnitudes {
  int16_t *even;
  int16_t *odd;
};

// `pixels` is the row below. Its sums take the place of those of the row above.
void find_diagonals(const uint8_t *pixels, Sums above, Sums own, int64_t pairs, Diagonals to,
                    Magnitudes sizes) {
  const hn::Repartition<uint8_t, Pairs> bytes;
  for (int64_t i = 0; i < pairs; i += lanes()) {
    const Vector first = hn::BitCast(Pairs(), hn::LoadU(bytes, pixels + 2 * i - 1));
    const Vector second = hn::BitCast(Pairs(), hn::LoadU(bytes, pixels + 2 * i + 1));
    const Vector left = hn::Add(low_bytes(first), high_bytes(first));
    const Vector middle = hn::Add(high_bytes(first), low_bytes(second));
    const Vector right = hn::Add(low_bytes(second), high_bytes(second));
    const Vector even_across = hn::Sub(load(own.middle + i), load(own.left + i));
    const Vector odd_across = hn::Sub(load(own.right + i), load(own.middle + i));
    const Vector even_p = hn::Add(hn::Sub(middle, load(above.left + i)), even_across);
    const Vector even_q = hn::Add(hn::Sub(load(above.middle + i), left), even_across);
    const Vector odd_p = hn::Add(hn::Sub(right, load(above.middle + i)), odd_across);
    const Vector odd_q = hn::Add(hn::Sub(load(above.right + i), middle), odd_across);
    store(left, above.left + i);
    store(middle, above.middle + i);
    store(right, above.right + i);
    store(even_p, to.even_p + i);
    store(even_q, to.even_q + i);
    store(odd_p, to.odd_p + i);
    store(odd_q, to.odd_q + i);
    store(hn::Max(hn::Abs(even_p), hn::Abs(even_q)), sizes.even + i);
    store(hn::Max(hn::Abs(odd_p), hn::Abs(odd_q)), sizes.odd + i);
  }
}

// What a pixel must exceed. Each row of neighbours is given by its own column and the column to the left; the
// column to the right is the next element of the latter.
//
// The gradient is nearer to an axis than to a diagonal where the smaller of |p| and |q| exceeds tan 22.5
// times the larger. No two such values have a ratio between the rounded tangents here and in OpenCV.
HWY_INLINE Vector rival_of(Vector own, Vector p, Vector q, const int16_t *up, const int16_t *up_left,
                           const int16_t *left, const int16_t *down, const int16_t *down_left) {
  const Pairs d;
  const Vector small = hn::MulHigh(own, hn::Set(d, 27146));
  const auto upright = hn::Lt(hn::Xor(p, q), hn::Zero(d));
  // Ties break towards the left and top neighbour, as in OpenCV: the pixel may equal its right or lower one.
  const Vector before = hn::IfThenElse(upright, load(up), load(left));
  const Vector after = hn::IfThenElse(upright, load(down), load(left + 1));
  const Vector on_axis = hn::Max(before, hn::Sub(after, hn::Set(d, 1)));
  const Vector falling = hn::Max(load(up_left), load(down_left + 1));
  const Vector rising = hn::Max(load(up_left + 1), load(down_left));
  return hn::IfThenElse(hn::Gt(hn::Abs(q), small), hn::IfThenElse(hn::Gt(hn::Abs(p), small), on_axis, rising),
                        falling);
}

// A bit for each pixel, in their order, which is set where its value is negative.
HWY_INLINE uint64_t signs_of(Vector even, Vector odd) {
  const hn::Repartition<int8_t, Pairs> d;
  const Vector both = hn::Or(high_bytes(even), hn::AndNot(hn::Set(Pairs(), 0xff), odd));
  return bits_of(d, hn::Lt(hn::BitCast(d, both), hn::Zero(d)));
}

void thin_row(const CannyJob &job, Magnitudes up, Magnitudes own, Magnitudes down, Diagonals diagonals,
              const ThinnedRow to) {
  const Pairs d;
  const Vector low = hn::Set(d, static_cast<int16_t>(std::min<int32_t>(job.low / 2, INT16_MAX)));
  const Vector high = hn::Set(d, static_cast<int16_t>(std::min<int32_t>(job.high / 2, INT16_MAX)));
  for (int64_t word = 0; word < to.words; ++word) {
    to.prefetch(word);
    uint64_t weak = 0;
    uint64_t strong = 0;
    for (int64_t pair = 0; pair < kWordPairs; pair += lanes()) {
      const int64_t i = word * kWordPairs + pair;
      const Vector even = load(own.even + i);
      const Vector odd = load(own.odd + i);
      const Vector even_rival =
          rival_of(even, load(diagonals.even_p + i), load(diagonals.even_q + i), up.even + i, up.odd + i - 1,
                   own.odd + i - 1, down.even + i, down.odd + i - 1);
      const Vector odd_rival = rival_of(odd, load(diagonals.odd_p + i), load(diagonals.odd_q + i), up.odd + i,
                                        up.even + i, own.even + i, down.odd + i, down.even + i);
      weak |= signs_of(hn::Sub(hn::Max(even_rival, low), even), hn::Sub(hn::Max(odd_rival, low), odd))
              << (2 * pair);
      strong |= signs_of(hn::Sub(high, even), hn::Sub(high, odd)) << (2 * pair);
    }
    to.weak[word] = weak;
    to.strong[word] = weak & strong;
  }
}

class GreyThinner {
 public:
  GreyThinner(const View &frame, GreyThinningScratch &scratch)
      : frame_(frame), pairs_(divide_up(frame.width, 2)) {
    constexpr int64_t kRows = 2 * 3 + 2 * 4 + 3 * 2;
    scratch.pixels.reset(1, frame.width, 2);
    scratch.rows.reset(kRows, pairs_, 1);
    pixels_ = scratch.pixels.at(0);
    int64_t taken = 0;
    const auto take = [&] { return scratch.rows.at(taken++); };
    std::generate(sums_.begin(), sums_.end(), [&] { return Sums{take(), take(), take()}; });
    std::generate(diagonals_.begin(), diagonals_.end(), [&] {
      return Diagonals{take(), take(), take(), take()};
    });
    std::generate(sizes_.begin(), sizes_.end(), [&] { return Magnitudes{take(), take()}; });
  }

  // The first two steps only fill the sums.
  void run(const CannyJob &job, Band band, const BitPlanes &planes, const View *soon_written) {
    for (int64_t y = band.begin - 3; y <= band.end; ++y) {
      step_to(y);
      if (y > band.begin) {
        thin_row(job, sizes_[0], sizes_[1], sizes_[2], diagonals_[0],
                 thinned_row(job, frame_, y - 1, planes, soon_written));
      }
    }
  }

 private:
  // Row y's diagonals and magnitudes become the last of their arrays. Magnitudes outside the frame are 0.
  void step_to(int64_t y) {
    const int64_t width = frame_.width;
    const auto *below = frame_.at<const uint8_t>(0, std::clamp<int64_t>(y + 1, 0, frame_.height - 1));
    copy_pixels<0>(below, frame_.x_stride, width, pixels_);
    pixels_[-1] = below[0];
    pixels_[width] = below[(width - 1) * frame_.x_stride];
    std::swap(sums_[0], sums_[1]);
    std::swap(diagonals_[0], diagonals_[1]);
    sizes_ = {sizes_[1], sizes_[2], sizes_[0]};
    const Magnitudes sizes = sizes_[2];
    find_diagonals(pixels_, sums_[0], sums_[1], pairs_, diagonals_[1], sizes);
    if (y < 0 || y >= frame_.height) {
      std::fill_n(sizes.even, pairs_, 0);
      std::fill_n(sizes.odd, pairs_, 0);
    }
    sizes.odd[-1] = 0;
    (width % 2 == 0 ? sizes.even : sizes.odd)[width / 2] = 0;
  }

  const View &frame_;
  int64_t pairs_;
  uint8_t *pixels_ = nullptr;
  std::array<Sums, 2> sums_{};
  std::array<Diagonals, 2> diagonals_{};
  std::array<Magnitudes, 3> sizes_{};
};

}  // namespace

bool thin_grey_band(const CannyJob &job, const View &frame, Band band, const BitPlanes &planes,
                    const View *soon_written, GreyThinningScratch &scratch) {
  if (job.in_floats || job.blur || !job.is_sobel3() || job.l2 || frame.colour_channels() != 1) {
    return false;
  }
  GreyThinner(frame, scratch).run(job, band, planes, soon_written);
  return true;
}

#endif

}  // namespace gpuimg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpuimg::cpu {

HWY_EXPORT(thin_grey_band);

bool thin_grey_band(const CannyJob &job, const View &frame, Band band, const BitPlanes &planes,
                    const View *soon_written, GreyThinningScratch &scratch) {
  return HWY_DYNAMIC_DISPATCH(thin_grey_band)(job, frame, band, planes, soon_written, scratch);
}

}  // namespace gpuimg::cpu
#endif
