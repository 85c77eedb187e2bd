// Streaks are taken for white noise under a Gaussian. Its shape and strength come from the covariance of the
// difference across them.
#include <numeric>

#include "denoise/automatic/treatments.hpp"
#include "denoise/noise_spectrum.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr int64_t kColumns = 385;
constexpr int64_t kRows = 128;
constexpr int64_t kBinAlong = 4;
// In bins. Nearer rows are alike in any scene.
constexpr std::array<int64_t, 10> kLags = {2, 3, 4, 6, 8, 12, 16, 24, 32, 48};
constexpr int64_t kShifts = 12;
// Sigmas, in bins across and in quarters of a bin along.
constexpr std::array kWidths = {0.3, 0.45, 0.6, 0.8, 1.0, 1.4, 2.0, 2.8, 4.0, 5.6};
constexpr std::array kLengths = {5.0,  7.0,  10.0,  14.0,  20.0,  28.0,  40.0,
                                 56.0, 80.0, 110.0, 160.0, 320.0, 1000.0};

using Shifts = std::array<double, kShifts>;

struct Weighted {
  Patch steps;  // times the weights
  Patch weights;
  double shading = 0;  // the mean change over five bins along, and more if the scene is blurred
};

double mean_change(const Patch &bins, int64_t lag) {
  std::vector<float> sums(bins.width);
  std::vector<float> counts(bins.width);
  for (int64_t y = 0; y + lag < bins.height; ++y) {
    for (int64_t x = 0; x < bins.width; ++x) {
      const float change = std::abs(bins.row(y + lag)[x] - bins.row(y)[x]);
      sums[x] += std::isnan(change) ? 0 : change;
      counts[x] += std::isnan(change) ? 0 : 1;
    }
  }
  return std::accumulate(sums.begin(), sums.end(), 1e-9) / std::accumulate(counts.begin(), counts.end(), 1.0);
}

// Calm places count most, and edges are clipped. What is calm is judged along the streaks, where they do not
// change.
Weighted weigh(Workers &workers, const Patch &bins) {
  Weighted weighted{Patch(bins.width - 1, bins.height), Patch(bins.width - 1, bins.height),
                    mean_change(bins, 5)};
  const double grain = mean_change(bins, 1);
  weighted.shading *= std::pow(weighted.shading / (2 * grain), 0.7);
  const auto least = static_cast<float>(0.3 * grain);
  std::vector<double> sizes(bins.height);
  std::vector<double> masses(bins.height);
  workers.for_each(bins.height, [&](int64_t y) {
    double size = 0;
    double mass = 0;
    const int64_t first = std::clamp<int64_t>(y - 2, 0, bins.height - 6);
    std::vector<float> changes(bins.width);
    for (int64_t row = first; row < first + 5; ++row) {
      for (int64_t x = 0; x < bins.width; ++x) {
        changes[x] += 0.2F * std::abs(bins.row(row + 1)[x] - bins.row(row)[x]);
      }
    }
    const std::vector<float> roughness = local_mean<4>(changes);
    for (int64_t x = 0; x + 1 < bins.width; ++x) {
      const float step = bins.row(y)[x + 1] - bins.row(y)[x];
      if (!std::isnan(step + changes[x])) {
        const float weight = weighted.weights.row(y)[x] = least / (roughness[x] + least);
        weighted.steps.row(y)[x] = step;
        size += weight * weight * std::abs(step);
        mass += weight * weight;
      }
    }
    sizes[y] = size;
    masses[y] = mass;
  });
  const auto most = static_cast<float>(4 * std::accumulate(sizes.begin(), sizes.end(), 0.0) /
                                       std::accumulate(masses.begin(), masses.end(), 1e-30));
  std::ranges::transform(
      weighted.steps.values, weighted.weights.values, weighted.steps.values.begin(),
      [&](float step, float weight) { return std::min(std::max(step, -most), most) * weight; });
  return weighted;
}

// Of the patch with itself, `lag` rows down and `shift` columns to each side.
double correlation(const Patch &patch, int64_t lag, int64_t shift) {
  std::vector<float> sums(patch.width - shift);
  for (int64_t y = 0; y + lag < patch.height; ++y) {
    const float *above = patch.row(y);
    const float *below = patch.row(y + lag);
    for (int64_t x = 0; x < patch.width - shift; ++x) {
      sums[x] += above[x] * below[x + shift] + above[x + shift] * below[x];
    }
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(sums.size());
}

// Shift 0 counts half, as the others stand for both sides.
double dot(const Shifts &a, const Shifts &b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), -a[0] * b[0] / 2);
}

// Shading adds the same at every shift.
Shifts centred(Shifts values) {
  const double mean = (std::accumulate(values.begin(), values.end(), 0.0) - values[0] / 2) / (kShifts - 0.5);
  std::ranges::for_each(values, [&](double &value) { value -= mean; });
  return values;
}

// The covariance of the difference across, for streaks of variance 1.
Shifts model_of(double width) {
  const std::vector<double> bell = numbers_of(
      49, [&](int64_t i) { return std::exp(-std::pow(static_cast<double>(i - 24) / width, 2) / 2); });
  const auto likeness = [&](int64_t shift) {
    return std::inner_product(bell.begin() + std::abs(shift), bell.end(), bell.begin(), 0.0);
  };
  std::array<double, kShifts + 2> values{};
  for (int64_t i = 0; i < kShifts + 2; ++i) {
    values[i] = likeness(i - 1);
  }
  Shifts model{};
  for (int64_t i = 0; i < kShifts; ++i) {
    model[i] = (2 * values[i + 1] - values[i] - values[i + 2]) / values[1];
  }
  return model;
}

struct Shape {
  double width = 1;
  double length = 1;
  double variance = 0;
  double misfit = 1;
  double imbalance = 0;
};

// By least squares, in which distant rows count more: the scene adds less to them.
Shape best_shape(const std::vector<Shifts> &covariances, int64_t rows, double least_ratio) {
  Shape best;
  double most = 0;
  for (const double width : kWidths) {
    const Shifts whole = model_of(width);
    const Shifts model = centred(whole);
    for (const double length : kLengths) {
      double agreement = 0;
      double norm = 1e-30;
      double power = 0;
      double shading = 0;
      for (size_t i = 0; i < covariances.size(); ++i) {
        const auto lag = static_cast<double>(kLags[i]);
        const double weight = std::sqrt(lag) * (1 - lag / static_cast<double>(rows));
        const double fading = std::exp(-std::pow(kBinAlong * lag / (2 * length), 2));
        const Shifts seen = centred(covariances[i]);
        agreement += weight * fading * dot(model, seen);
        norm += weight * fading * fading * dot(model, model);
        power += weight * dot(seen, seen);
        shading += weight * fading * (covariances[i][0] - seen[0]) * dot(model, model);
      }
      if (length >= least_ratio * width && agreement > 0 && agreement * agreement / norm > most) {
        most = agreement * agreement / norm;
        best = {width, length, agreement / norm, 1 - most / power,
                (shading / agreement - (whole[0] - model[0])) / whole[0]};
      }
    }
  }
  return best;
}

// Of the change of the slope from `reach` bins on the left to as many on the right.
double skew_of(const Patch &steps, int64_t reach) {
  std::array<double, 3> moments{1e-30, 1e-30, 0};
  for (int64_t y = 0; y < steps.height; y += divide_up(steps.height, 48)) {
    const float *row = steps.row(y);
    for (int64_t x = 0; x + 2 * reach <= steps.width; ++x) {
      const double bend = std::accumulate(row + x + reach, row + x + 2 * reach, 0.0F) -
                          std::accumulate(row + x, row + x + reach, 0.0F);
      moments = {moments[0] + (bend != 0 ? 1 : 0), moments[1] + bend * bend, moments[2] + bend * bend * bend};
    }
  }
  return moments[2] / moments[0] / std::pow(moments[1] / moments[0], 1.5);
}

Area without_objects(Plane &plane, const Treatment &streaks, const SampleCurve &curve) {
  constexpr double kMostChange = 2.5;  // times the mean
  constexpr int64_t kMeasuredRows = 24;
  const double angle = radians(streaks.degrees);
  const auto whole = [](double pixels) { return static_cast<i32>(std::lround(pixels)); };
  ObjectSearch search{.pitch = plane.pitch(false),
                      .width = static_cast<i32>(plane.width(false)),
                      .height = static_cast<i32>(plane.height(false)),
                      .dx = whole(-3 * std::sin(angle)),
                      .dy = whole(3 * std::cos(angle)),
                      .far_x = whole(-6 * std::sin(angle)),
                      .far_y = whole(6 * std::cos(angle)),
                      .is_log = curve.log ? 1 : 0,
                      .row_step = static_cast<i32>(divide_up(plane.height(false), kMeasuredRows)),
                      .dark = static_cast<float>(-curve.shift),
                      .least = static_cast<float>(curve.floor)};
  const int64_t rows = search.height / search.row_step;
  plane.bench.reserve(Area::results, rows * search.pitch);
  plane.bench.run({StripeKernel::measure_objects, search.width, rows, plane.to_change(false), Area::results},
                  search);
  const float *measured = plane.bench.download(rows * search.pitch);
  double sum = 0;
  double count = 0;
  for (int64_t y = 0; y < rows; ++y) {
    for (const float change : std::span(measured + y * search.pitch, search.width)) {
      sum += std::isnan(change) ? 0 : change;
      count += std::isnan(change) ? 0 : 1;
    }
  }
  // Rounded, so that the devices' last bits do not move it.
  search.most = static_cast<float>(to_digits(kMostChange * sum / std::max(count, 1.0), 2));
  plane.bench.run(
      {StripeKernel::hide_objects, search.width, search.height, plane.to_change(false), plane.spare(false)},
      search);
  return plane.spare(false);
}

// How many pixels a Gaussian's power is spread over.
double pixels_of(double sigma, double most) {
  return std::clamp(2 * std::sqrt(std::numbers::pi) * sigma, 1.0, most);
}

}  // namespace

// The model is a likelihood when P is the streaks' power spectrum over the image's roughness.
StreakFit fit_streaks(Plane &plane, const Ridge &ridge, bool log, bool is_told) {
  constexpr double kShadingOverRoughness = 3;
  // Scenes have little that is fine and much that is coarse, so the level follows the width beyond these.
  constexpr double kFine = 0.8;
  constexpr double kCoarse = 2.1;
  // Strong streaks need less than their power says, and faint ones more.
  constexpr double kPowerOfContrast = -0.25;
  constexpr double kBlurOfShear = 0.22;  // the variance, in pixels, that the cutout adds
  constexpr double kLeastSlenderness = 6;
  constexpr double kLongest = 430;  // beyond this a longer filter gains nothing
  const Levels &levels = plane.levels;
  Treatment streaks{.kind = Kind::streaks, .degrees = ridge.direction.degrees(), .log = log ? 1.0 : 0.0};
  const int64_t across = std::max<int64_t>(ridge.across / 2, 1);
  const int64_t length = plane.height(ridge.direction.turned);
  // A broad ridge comes from short streaks, which fade within a few of the usual bins.
  const int64_t longest =
      ridge.is_broad ? kBinAlong / 2 : kBinAlong * std::clamp<int64_t>(length / 512, 1, across);
  const int64_t along = std::clamp<int64_t>(length / 32, 1, longest);
  Patch bins = plane.gather(plane.cutout(ridge.direction, across, along, kColumns, kRows));
  if (bins.width < 2 * kShifts || bins.height < 8) {
    return {streaks};
  }
  if (log) {
    streaks.dark = rounded_sample(levels, dark_sample(levels, 0.02));
    const auto dark = static_cast<float>(levels.of_sample(streaks.dark));
    const auto least = static_cast<float>(0.01 * levels.light());
    std::ranges::for_each(bins.values,
                          [&](float &value) { value = quick_log(std::max(value - dark, least)); });
  }
  const Weighted weighted = weigh(plane.workers, bins);
  std::vector<Shifts> covariances(
      std::ranges::count_if(kLags, [&](int64_t lag) { return 5 * lag < 4 * bins.height; }));
  plane.workers.for_each(std::ssize(covariances), [&](int64_t i) {
    const double mass = correlation(weighted.weights, kLags[i], 0) + 1e-30;
    for (int64_t shift = 0; shift < kShifts; ++shift) {
      covariances[i][shift] = correlation(weighted.steps, kLags[i], shift) / mass;
    }
  });
  const Shape shape = best_shape(
      covariances, bins.height,
      is_told ? kLeastSlenderness * static_cast<double>(across * kBinAlong) / static_cast<double>(along) : 0);
  const double wide = shape.width * static_cast<double>(across);
  const double tall =
      std::min(shape.length * static_cast<double>(along) / kBinAlong, kLongest * static_cast<double>(across));
  const double peak =
      shape.variance * pixels_of(wide, 100) * pixels_of(tall, 1.5 * static_cast<double>(length));
  const double secant = std::hypot(1, ridge.direction.slope);
  streaks.width = to_digits(std::sqrt(std::max(wide * wide - (secant > 1 ? kBlurOfShear : 0),
                                               std::min(wide * wide, kBlurOfShear))) /
                                secant,
                            2);
  streaks.length = to_digits(tall * secant, 2);
  const double contrast = std::sqrt(shape.variance) / weighted.shading + 1e-9;
  streaks.level = to_digits(peak * kShadingOverRoughness * std::pow(contrast, kPowerOfContrast) *
                                std::clamp(wide, kFine, kCoarse) / wide / weighted.shading /
                                (log ? 1 : levels.units.scale),
                            2);
  const double steps = correlation(weighted.steps, 0, 0) / (correlation(weighted.weights, 0, 0) + 1e-30);
  return {streaks, shape.misfit, shape.imbalance, skew_of(weighted.steps, std::lround(0.5 + shape.width)),
          shape.variance * model_of(shape.width)[0] / (steps + 1e-30)};
}

int remove_streaks(Context &context, Plane &plane, const Treatment &streaks, const Grid &grid,
                   DenoiseJob job) {
  if (streaks.level == 0 || job.steps == 0) {
    return 0;
  }
  const Levels &levels = plane.levels;
  const double dark = levels.of_sample(streaks.dark);
  job.curve = streaks.log != 0 ? SampleCurve{true, -dark, std::max(levels.high - dark, levels.high) / 256}
                               : SampleCurve{};
  job.offset = job.curve.floored(levels.low);
  job.scale = std::max(job.curve.floored(levels.high) - job.offset, 1e-3);
  job.weight = streaks.level * (streaks.log != 0 ? 1 : levels.units.scale) / job.scale;
  job.limit = {};
  // A filter a little shorter than the streaks does best. Those that multiply, as curtains do, begin abruptly
  // and need a shorter one still.
  const double length = (streaks.log != 0 ? 0.48 : 0.68) * streaks.length;
  job.spectrum = streak_spectrum(context, {streaks.width, length, streaks.degrees}, grid);
  return plane.bench.solve(job, without_objects(plane, streaks, job.curve), plane.to_change(false),
                           plane.width(false), plane.height(false), plane.pitch(false));
}

}  // namespace gpuimg::vsnr
