#include "denoise/estimate/presence.hpp"

#include "core/quantile.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr int64_t kPartsPerSide = 3;
constexpr int64_t kMostProbes = 1 << 14;
constexpr size_t kFewestProbes = 64;
constexpr double kShortRun = 16;

// A quantile of the square of a standard normal variable.
struct NormalSquare {
  double share;
  double value;
};

constexpr NormalSquare kLow{0.2, 0.0642};
constexpr NormalSquare kMiddle{0.5, 0.455};
constexpr NormalSquare kHigh{0.9, 2.706};

struct Tap {
  int64_t across;
  int64_t along;
  double weight;
};

enum class Difference { first, second };  // shading does not pass the second

// A difference across the stripes, summed over `run` pixels along them.
std::vector<Tap> make_probe(double slope, const StripeShape &shape, Difference difference, double run) {
  const int64_t gap = std::max<int64_t>(std::llround(2 * shape.width * std::hypot(1, slope)), 1);
  std::vector<Tap> probe;
  for (int64_t along = 0; along < static_cast<int64_t>(run); ++along) {
    const int64_t centre = std::llround(slope * static_cast<double>(along));
    if (difference == Difference::first) {
      probe.insert(probe.end(), {{centre, along, -1}, {centre + gap, along, 1}});
    } else {
      probe.insert(probe.end(), {{centre - gap, along, -1}, {centre, along, 2}, {centre + gap, along, -1}});
    }
  }
  return probe;
}

double expected_variance(const std::vector<Tap> &probe, const StripeFit &fit) {
  double sum = 0;
  for (const Tap &a : probe) {
    for (const Tap &b : probe) {
      sum += a.weight * b.weight * covariance(fit, a.across - b.across, a.along - b.along);
    }
  }
  return sum;
}

using Parts = std::array<std::vector<double>, kPartsPerSide * kPartsPerSide>;

// Missing, flat and saturated places have no say.
void add_responses(const Patch &patch, bool transposed, const std::vector<Tap> &probe, double expected,
                   int64_t most, Parts &parts) {
  const Plane &samples = patch.samples;
  const int64_t across = transposed ? samples.width : 1;
  const int64_t along = transposed ? 1 : samples.width;
  const auto [left, right] = std::minmax_element(
      probe.begin(), probe.end(), [](const Tap &a, const Tap &b) { return a.across < b.across; });
  const int64_t columns = (transposed ? samples.height : samples.width) - (right->across - left->across);
  const int64_t rows = (transposed ? samples.width : samples.height) - probe.back().along;
  if (columns <= 0 || rows <= 0) {
    return;
  }
  const int64_t stride = divide_up(rows * columns, most);
  for (int64_t y = std::min(stride, rows) / 2; y < rows; y += stride) {
    for (int64_t x = 0; x < columns; ++x) {
      double sum = 0;
      bool counts = true;
      for (const Tap &tap : probe) {
        const int64_t at = (x - left->across + tap.across) * across + (y + tap.along) * along;
        sum += tap.weight * samples.values[at];
        counts = counts && patch.weights.values[at] > 0 && samples.values[at] > 0 && samples.values[at] < 1;
      }
      if (counts) {
        parts[kPartsPerSide * x / columns + kPartsPerSide * (kPartsPerSide * y / rows)].push_back(sum * sum /
                                                                                                  expected);
      }
    }
  }
}

// That of the normal distribution with the same quantile, which a few edges do not move.
double variance_by(const NormalSquare &normal, std::vector<double> &squares) {
  return quantile(squares, normal.share) / normal.value;
}

// The probe's squared responses, over what the stripes alone would give on average.
Parts responses(const std::vector<Patch> &patches, const StripeFit &fit, const std::vector<Tap> &probe) {
  const double expected = expected_variance(probe, fit);
  Parts parts;
  if (expected > 0) {
    for (const Patch &patch : patches) {
      add_responses(patch, fit.direction.transposed, probe, expected, kMostProbes / std::ssize(patches),
                    parts);
    }
  }
  return parts;
}

std::vector<double> joined(const Parts &parts) {
  std::vector<double> all;
  for (const std::vector<double> &part : parts) {
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

}  // namespace

Presence measure_presence(const std::vector<Patch> &patches, const StripeFit &fit, const StripeShape &shape) {
  Parts parts = responses(
      patches, fit,
      make_probe(fit.direction.slope, shape, Difference::second, std::min(shape.length, kShortRun)));
  std::vector<double> all = joined(parts);
  if (all.size() < kFewestProbes) {
    return {};
  }
  const double overall = variance_by(kMiddle, all);
  double least = overall;
  for (std::vector<double> &part : parts) {
    if (part.size() >= kFewestProbes) {
      least = std::min(least, variance_by(kMiddle, part));
    }
  }
  return {overall, least};
}

Spread measure_spread(const std::vector<Patch> &patches, const StripeFit &fit) {
  constexpr double kLongRun = 64;
  const StripeShape &shape = fit.shapes[0];
  const auto squares = [&](Difference difference, double run) {
    return joined(responses(patches, fit, make_probe(fit.direction.slope, shape, difference, run)));
  };
  const auto seen = static_cast<double>(patches[0].place.size[fit.direction.transposed ? 0 : 1]);
  std::vector<double> near = squares(Difference::first, std::min(shape.length, kShortRun));
  std::vector<double> far = squares(Difference::second, std::min({2 * shape.length, kLongRun, seen / 3}));
  if (std::min(near.size(), far.size()) < kFewestProbes) {
    return {};
  }
  return {variance_by(kLow, near), variance_by(kHigh, far) / std::max(variance_by(kLow, far), 1e-9)};
}

}  // namespace gpuimg::vsnr
