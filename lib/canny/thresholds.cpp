#include "canny/thresholds.hpp"

#include <bit>

namespace gpuimg {
namespace {

// The automatic rule looks at up to about twice this many rows and columns: a few per cent of the work.
constexpr int64_t kSampledRows = 32;
constexpr int64_t kSampledColumns = 256;

Lattice lattice_for(const View &frame, bool every_pixel) {
  const int64_t x_step = every_pixel ? 1 : std::max<int64_t>(frame.width / kSampledColumns, 1);
  const int64_t y_step = every_pixel ? 1 : std::max<int64_t>(frame.height / kSampledRows, 1);
  return {static_cast<i32>(frame.width / x_step), static_cast<i32>(frame.height / y_step),
          static_cast<i32>(x_step), static_cast<i32>(y_step)};
}

// Order statistics of magnitudes. Floats that are not negative are in the order of their bits, so a count by
// their leading bits leaves only a few to be sorted.
class Lengths {
 public:
  Lengths(std::vector<float> magnitudes, bool l2)
      : magnitudes_(std::move(magnitudes)), l2_(l2), counts_(kBins) {
    std::erase(magnitudes_, -1.0F);
    for (const float magnitude : magnitudes_) {
      ++counts_[bin_of(magnitude)];
    }
  }

  // The length that `share` of the others do not exceed.
  [[nodiscard]] double quantile(double share) const {
    if (magnitudes_.empty()) {
      return 0;
    }
    auto rank = static_cast<int64_t>(share * static_cast<double>(magnitudes_.size() - 1));
    uint32_t bin = 0;
    for (; rank >= counts_[bin]; ++bin) {
      rank -= counts_[bin];
    }
    std::vector<float> candidates;
    candidates.reserve(counts_[bin]);
    std::copy_if(magnitudes_.begin(), magnitudes_.end(), std::back_inserter(candidates),
                 [bin](float magnitude) { return bin_of(magnitude) == bin; });
    const auto chosen = candidates.begin() + static_cast<ptrdiff_t>(rank);
    std::nth_element(candidates.begin(), chosen, candidates.end());
    return l2_ ? length_from_square(*chosen) : *chosen;
  }

 private:
  static constexpr uint32_t kBins = 1 << 12;
  static uint32_t bin_of(float magnitude) { return std::bit_cast<uint32_t>(magnitude) >> 19; }

  // Rounded up, so that squaring and flooring it gives the square back.
  static double length_from_square(double square) {
    const double length = std::sqrt(square);
    return length * length < square ? std::nextafter(length, 2 * length) : length;
  }

  std::vector<float> magnitudes_;
  bool l2_;
  std::vector<int64_t> counts_;
};

}  // namespace

Thresholds measure_thresholds(Device &reader, const CannyJob &job, const CannySettings &settings,
                              const View &frame, const Stream &stream) {
  const Lengths lengths(reader.sample_magnitudes(job, frame, lattice_for(frame, settings.quantiles), stream),
                        job.l2);
  if (const auto &shares = settings.thresholds) {
    return {lengths.quantile(shares->low), lengths.quantile(shares->high)};
  }
  // The threshold must be above noise, which rarely reaches four times its median, and above the faint steps
  // of flat video, which stay under an eighth of the steepest gradients. It is capped so that a drawing keeps
  // its edges.
  const double clear =
      std::max({lengths.quantile(0.9), 4 * lengths.quantile(0.5), lengths.quantile(0.999) / 8});
  const double high = std::min(clear, 0.875 * lengths.quantile(1));
  return {high / 2, high};
}

}  // namespace gpuimg
