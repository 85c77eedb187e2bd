// An image's gradient forgets itself within a few pixels; that of stripes lasts for their length. So the
// gradient's correlation at longer lags, the transform of its power spectrum, is that of the stripes alone.
#pragma once

#include "denoise/estimate/patches.hpp"

namespace gpuimg::vsnr {

// The correlation between rows that lie `along` apart, for shifts from `first_shift` on.
struct Lag {
  static constexpr int kShifts = 48;

  int64_t along = 0;
  int64_t first_shift = 0;
  std::array<double, kShifts> values{};
  double trust = 0;  // from 0 to 1, by how many pairs of pixels there are
};

// Of the difference across the stripes. Rows and columns change places for a transposed direction.
struct Correlation {
  Direction direction;
  double variance = 0;
  double mean_sample = 0;
  double pixels = 0;  // that count, by their weights
  std::vector<Lag> lags;
};

enum class Emphasis { calm, everywhere, dark, bright };

// The lags beyond this add little to a comparison of strengths.
constexpr int64_t kShortLag = 40;

struct CorrelationRequest {
  Direction direction;
  Emphasis emphasis = Emphasis::calm;
  float middle = 0;  // between dark and bright
  int64_t longest_lag = std::numeric_limits<int64_t>::max();
  std::optional<int> quarter;  // of each patch, if not all of it
};

class Correlator {
 public:
  // `progress` does not advance; it lets the caller cancel.
  Correlator(Workers &workers, Progress &progress) : workers_(workers), progress_(progress) {}

  // Between each of `patches` and the one of `others` with its index.
  Correlation operator()(const std::vector<Patch> &patches, const std::vector<Patch> &others,
                         const CorrelationRequest &request) const;
  Correlation operator()(const std::vector<Patch> &patches, const CorrelationRequest &request) const {
    return (*this)(patches, patches, request);
  }

 private:
  Workers &workers_;
  Progress &progress_;
};

}  // namespace gpuimg::vsnr
