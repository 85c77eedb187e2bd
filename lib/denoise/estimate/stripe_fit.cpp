#include "denoise/estimate/stripe_fit.hpp"

#include <numeric>
#include <utility>

namespace gpuimg::vsnr {
namespace {

constexpr double kNarrowest = 0.2;
constexpr double kWidest = 6;
constexpr double kShortest = 2;
constexpr std::array kWidths = {0.3, 0.7, 1.5, 3.0, 5.0};
constexpr std::array kLengths = {2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 150.0, 400.0, 2000.0};
constexpr double kShortestStripe = 4;
constexpr double kLeastElongation = 5.5;
// As `worth_second`, for a shape that only sets a blob apart.
constexpr double kWorthBlob = 0.15;
constexpr double kMostSlopeChange = 0.06;

bool is_stripe(const StripeShape &shape) {
  return shape.elongation() >= kLeastElongation && shape.length >= kShortestStripe && shape.variance > 0;
}

// The values of all lags in a row, each times the root of its trust.
using Samples = std::vector<double>;

double dot(const Samples &a, const Samples &b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// Takes a parabola from the last lag's values: that is the image's shading, not its stripes.
void flatten_last(Samples &samples) {
  constexpr double kCount = Lag::kShifts;
  constexpr double kMeanSquare = (kCount * kCount - 1) / 12;
  constexpr double kMeanSquaredBend = (kCount * kCount - 1) * (kCount * kCount - 4) / 180;
  double *values = &samples[samples.size() - Lag::kShifts];
  double level = 0;
  double tilt = 0;
  double bend = 0;
  for (int i = 0; i < Lag::kShifts; ++i) {
    const double t = i - (kCount - 1) / 2;
    level += values[i] * (1 / kCount);
    tilt += values[i] * t * (1 / (kCount * kMeanSquare));
    bend += values[i] * (t * t - kMeanSquare) * (1 / (kCount * kMeanSquaredBend));
  }
  for (int i = 0; i < Lag::kShifts; ++i) {
    const double t = i - (kCount - 1) / 2;
    values[i] -= level + tilt * t + bend * (t * t - kMeanSquare);
  }
}

Samples samples_of(const Correlation &correlation) {
  Samples samples;
  for (const Lag &lag : correlation.lags) {
    for (const double value : lag.values) {
      samples.push_back(value * std::sqrt(lag.trust));
    }
    flatten_last(samples);
  }
  return samples;
}

// The noise's autocorrelation, over its variance.
double likeness(const StripeShape &shape, double slope, double dx, double dy) {
  constexpr double kVanished = 16;
  const double across = (dx - slope * dy) / shape.width;
  const double along = (dy + slope * dx) / shape.length;
  const double exponent = (across * across + along * along) / (4 * (1 + slope * slope));
  return exponent < kVanished ? std::exp(-exponent) : 0;
}

// What a shape of variance 1 would give.
Samples pattern(const Correlation &correlation, const StripeShape &shape, double slope) {
  Samples samples;
  samples.reserve(correlation.lags.size() * Lag::kShifts);
  for (const Lag &lag : correlation.lags) {
    const auto at = [&](int i) {
      return likeness(shape, slope, static_cast<double>(lag.first_shift + i), static_cast<double>(lag.along));
    };
    const double root = std::sqrt(lag.trust);
    double before = at(-1);
    double here = at(0);
    for (int i = 0; i < Lag::kShifts; ++i) {
      const double after = at(i + 1);
      samples.push_back((2 * here - before - after) * root);
      before = std::exchange(here, after);
    }
    flatten_last(samples);
  }
  return samples;
}

Samples pattern(const Correlation &correlation, const StripeFit &fit) {
  Samples sum(correlation.lags.size() * Lag::kShifts);
  for (const StripeShape &shape : fit.shapes) {
    const Samples one = pattern(correlation, shape, fit.direction.slope);
    for (size_t i = 0; i < one.size(); ++i) {
      sum[i] += shape.variance * one[i];
    }
  }
  return sum;
}

class Fitter {
 public:
  explicit Fitter(const Correlation &correlation)
      : correlation_(correlation), samples_(samples_of(correlation)), squares_(dot(samples_, samples_)) {}

  [[nodiscard]] StripeFit run(double worth_second) const {
    if (!(squares_ > 0)) {
      return {correlation_.direction};
    }
    const StripeFit one = refined(best_slope(with_another_shape({correlation_.direction})));
    const StripeFit two = refined(best_slope(with_another_shape(one)));
    const double worth =
        std::all_of(two.shapes.begin(), two.shapes.end(), is_stripe) ? worth_second : kWorthBlob;
    return without_blobs(two.explained - one.explained > worth * (1 - one.explained) ? two : one);
  }

 private:
  [[nodiscard]] StripeFit without_blobs(StripeFit fit) const {
    std::erase_if(fit.shapes, std::not_fn(is_stripe));
    const Samples stripes = pattern(correlation_, fit);
    const double own = dot(stripes, stripes);
    fit.explained = own > 0 ? own / (own + (1 - fit.explained) * squares_) : 0;
    return fit;
  }

  // Sets the variances, which must not be negative.
  [[nodiscard]] StripeFit solved(StripeFit fit) const {
    const Samples a = pattern(correlation_, fit.shapes[0], fit.direction.slope);
    const double aa = dot(a, a);
    const double ay = dot(a, samples_);
    fit.explained = 0;
    if (fit.shapes.size() == 1) {
      fit.shapes[0].variance = ay > 0 ? ay / aa : 0;
      fit.explained = fit.shapes[0].variance * ay / squares_;
      return fit;
    }
    const Samples b = pattern(correlation_, fit.shapes[1], fit.direction.slope);
    const double bb = dot(b, b);
    const double ab = dot(a, b);
    const double by = dot(b, samples_);
    const double determinant = aa * bb - ab * ab;
    if (determinant > 1e-3 * aa * bb && ay * bb > by * ab && by * aa > ay * ab) {
      fit.shapes[0].variance = (ay * bb - by * ab) / determinant;
      fit.shapes[1].variance = (by * aa - ay * ab) / determinant;
      fit.explained = (fit.shapes[0].variance * ay + fit.shapes[1].variance * by) / squares_;
    }
    return fit;
  }

  bool improve(StripeFit &best, const StripeFit &trial) const {
    if (std::abs(trial.direction.slope - correlation_.direction.slope) > kMostSlopeChange) {
      return false;
    }
    StripeFit fit = solved(trial);
    const bool is_better = fit.explained > best.explained;
    if (is_better) {
      best = std::move(fit);
      if (best.shapes.back().elongation() > best.shapes.front().elongation()) {
        std::swap(best.shapes.front(), best.shapes.back());
      }
    }
    return is_better;
  }

  [[nodiscard]] StripeFit with_another_shape(StripeFit trial) const {
    trial.shapes.emplace_back();
    StripeFit best = solved(trial);
    for (const double width : kWidths) {
      for (const double length : kLengths) {
        trial.shapes.back() = {width, length};
        improve(best, trial);
      }
    }
    return best;
  }

  // Long stripes fit only at their very slope, so a search by small steps would stop at a shorter length.
  [[nodiscard]] StripeFit best_slope(StripeFit best) const {
    constexpr double kMostSlopeError = 0.016;
    const auto longest = static_cast<double>(correlation_.lags.back().along);
    const double step = std::max(best.shapes[0].width, 0.5) / longest;
    const auto steps = static_cast<int>(kMostSlopeError / step);
    StripeFit trial = best;
    for (const double length : {best.shapes[0].length, longest / 4, longest}) {
      trial.shapes[0].length = std::max(length, kShortest);
      for (int i = -steps; i <= steps; ++i) {
        trial.direction.slope = correlation_.direction.slope + i * step;
        improve(best, trial);
      }
    }
    return best;
  }

  // A pattern search, by ever smaller steps.
  [[nodiscard]] StripeFit refined(StripeFit best) const {
    constexpr int kHalvings = 5;
    constexpr int kMostRounds = 6;
    const auto longest = static_cast<double>(correlation_.lags.back().along);
    double step = 0.5;
    for (int halving = 0; halving < kHalvings; ++halving, step /= 2) {
      bool moved = true;
      for (int round = 0; moved && round < kMostRounds; ++round) {
        moved = false;
        for (const double change : {step, -step}) {
          StripeFit trial = best;
          trial.direction.slope +=
              change * best.shapes[0].width / std::min(2 * best.shapes[0].length, longest);
          moved |= improve(best, trial);
          for (size_t i = 0; i < best.shapes.size(); ++i) {
            trial = best;
            trial.shapes[i].width = std::clamp(best.shapes[i].width * std::exp(change), kNarrowest, kWidest);
            moved |= improve(best, trial);
            trial = best;
            trial.shapes[i].length =
                std::clamp(best.shapes[i].length * std::exp(2 * change), kShortest, kLongestMeasurable);
            moved |= improve(best, trial);
          }
        }
      }
    }
    return best;
  }

  const Correlation &correlation_;
  Samples samples_;
  double squares_;
};

}  // namespace

StripeFit fit_stripes(const Correlation &correlation, double worth_second) {
  return Fitter(correlation).run(worth_second);
}

double strength_in(const Correlation &correlation, const StripeFit &fit) {
  const Samples expected = pattern(correlation, fit);
  const double squares = dot(expected, expected);
  return squares > 0 ? dot(expected, samples_of(correlation)) / squares : 0;
}

double covariance(const StripeFit &fit, int64_t across, int64_t along) {
  double sum = 0;
  for (const StripeShape &shape : fit.shapes) {
    sum += shape.variance *
           likeness(shape, fit.direction.slope, static_cast<double>(across), static_cast<double>(along));
  }
  return sum;
}

double gradient_variance(const StripeFit &fit) {
  return 2 * (covariance(fit, 0, 0) - covariance(fit, 1, 0));
}

}  // namespace gpuimg::vsnr
