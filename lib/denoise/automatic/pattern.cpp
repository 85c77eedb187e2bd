// The pattern is taken for white noise under a Gaussian. Its shape and strength come from the covariance of
// the steps across it, between distant rows. Blocks of that shape then show how it is spread over the plane.
#include "denoise/automatic/pattern.hpp"

#include <functional>

#include "denoise/automatic/treatments.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr int64_t kColumns = 513;
constexpr int64_t kRows = 256;
constexpr int64_t kParts = 8;  // of a quick pass over the bins, for the threads
// In bins. Nearer rows are alike in any scene.
constexpr std::array<int64_t, 10> kLags = {2, 3, 4, 6, 8, 12, 16, 24, 32, 48};
constexpr int64_t kShifts = 12;
// Sigmas, in bins.
constexpr std::array kWidths = {0.3, 0.45, 0.6, 0.8, 1.0, 1.4, 2.0, 2.8, 4.0, 5.6};
constexpr std::array kLengths = {1.25, 1.75, 2.5, 3.5, 5.0, 7.0, 10.0, 14.0, 20.0, 28.0, 40.0, 80.0, 250.0};

using Shifts = std::valarray<double>;

// The differences across. Calm places count most, and edges are clipped.
struct Steps {
  Patch values;  // times the weights
  Patch weights;
  double shading = 0;  // the mean change over five bins along, and more if the scene is blurred
};

// From every seventh bin to the one `down` rows below it and `aside` columns on.
std::vector<float> changes_of(const Patch &bins, int64_t down, int64_t aside) {
  const float *later = bins.row(down) + aside;
  return numbers_of(((bins.height - down) * bins.width - aside) / 7,
                    [&](int64_t i) { return std::abs(later[7 * i] - bins.values[7 * i]); });
}

double mean_change(const Patch &bins, int64_t lag) {
  return mean(changes_of(bins, lag, 0)) + 1e-9;
}

// By the squares of the changes, in which a few beads count.
bool is_one_profile(const Patch &bins, double light) {
  const auto deviation = [&](int64_t down, int64_t aside) {
    std::vector<float> changes = changes_of(bins, down, aside);
    std::ranges::transform(changes, changes, changes.begin(), std::multiplies<>());
    return std::sqrt(mean(changes) / 2);
  };
  const double across = deviation(0, bins.width / 5);
  return across > 0.05 * light && deviation(bins.height / 4, 0) < 0.3 * across;
}

// What is calm is judged along the pattern, where that does not change.
Steps steps_of(Workers &workers, const Patch &bins) {
  Steps steps{Patch(bins.width - 1, bins.height), Patch(bins.width - 1, bins.height), mean_change(bins, 5)};
  const double grain = mean_change(bins, 1);
  steps.shading *= std::pow(steps.shading / (2 * grain), 0.7);
  const auto least = static_cast<float>(0.3 * grain);
  Floats sizes(bins.height);
  Floats masses(bins.height);
  workers.for_each(bins.height, [&](int64_t y) {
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
      steps.weights.row(y)[x] = std::isnan(step + changes[x]) ? 0 : least / (roughness[x] + least);
      steps.values.row(y)[x] = std::isnan(step) ? 0 : step;
    }
    const float *weights = steps.weights.row(y);
    const float *end = steps.weights.row(y + 1);
    sizes[y] =
        std::transform_reduce(weights, end, steps.values.row(y), 0.0F, std::plus<>(),
                              [](float weight, float step) { return weight * weight * std::abs(step); });
    masses[y] = std::transform_reduce(weights, end, weights, 0.0F);
  });
  const float most = 4 * sizes.sum() / (masses.sum() + 1e-30F);
  workers.for_ranges(bins.height, kParts, [&](int64_t first, int64_t end) {
    std::transform(steps.values.row(first), steps.values.row(end), steps.weights.row(first),
                   steps.values.row(first),
                   [=](float step, float weight) { return std::min(std::max(step, -most), most) * weight; });
  });
  return steps;
}

// Of the patch with itself, `lag` rows down and `shift` columns to each side, in up to 96 rows.
double correlation(const Patch &patch, int64_t lag, int64_t shift) {
  std::vector<float> sums(patch.width - shift);
  for (int64_t y = 0; y + lag < patch.height; y += divide_up(patch.height - lag, 96)) {
    const float *above = patch.row(y);
    const float *below = patch.row(y + lag);
    for (int64_t x = 0; x < patch.width - shift; ++x) {
      sums[x] += above[x] * below[x + shift] + above[x + shift] * below[x];
    }
  }
  return mean(sums);
}

// Shift 0 counts half, as the others stand for both sides.
double dot(const Shifts &a, const Shifts &b) {
  return (a * b).sum() - a[0] * b[0] / 2;
}

// Shading adds the same at every shift.
Shifts centred(const Shifts &values) {
  return values - (values.sum() - values[0] / 2) / (kShifts - 0.5);
}

// The covariance of the steps across streaks of variance 1.
Shifts model_of(double width) {
  Shifts bell(64);
  std::iota(begin(bell), end(bell), -32);
  bell = std::exp(-bell * bell / (2 * width * width));
  const Shifts steps = bell - bell.cshift(1);
  Shifts model(kShifts);
  for (int shift = 0; shift < kShifts; ++shift) {
    model[shift] = (steps * steps.cshift(shift)).sum() / (bell * bell).sum();
  }
  return model;
}

// In bins.
struct Shape {
  double width = 1;
  double length = 1;
  double variance = 0;
  double misfit = 1;
  double imbalance = 0;
};

// By least squares, in which distant rows count more: the scene adds less to them.
Shape best_shape(Workers &workers, const Steps &steps, double least_ratio) {
  const int64_t rows = steps.values.height;
  std::vector<Shifts> covariances(
      std::ranges::count_if(kLags, [&](int64_t lag) { return 5 * lag < 4 * rows; }), Shifts(kShifts));
  workers.for_each(std::ssize(covariances), [&](int64_t i) {
    workers.for_each(
        kShifts, [&](int64_t shift) { covariances[i][shift] = correlation(steps.values, kLags[i], shift); });
    covariances[i] /= correlation(steps.weights, kLags[i], 0) + 1e-30;
  });
  const auto weight = [&](size_t i) { return std::sqrt(kLags[i]) * static_cast<double>(rows - kLags[i]); };
  double power = 1e-30;
  for (size_t i = 0; i < covariances.size(); ++i) {
    power += weight(i) * dot(centred(covariances[i]), covariances[i]);
  }
  Shape best;
  for (const double width : kWidths) {
    const Shifts whole = model_of(width);
    const Shifts model = centred(whole);
    for (const double length : kLengths) {
      Shifts sum(kShifts);
      double norm = 1e-30;
      for (size_t i = 0; i < covariances.size(); ++i) {
        const double fading = std::exp(-std::pow(static_cast<double>(kLags[i]) / (2 * length), 2));
        sum += weight(i) * fading * covariances[i];
        norm += weight(i) * fading * fading;
      }
      const double variance = dot(model, sum) / dot(model, model) / norm;
      const double misfit = 1 - variance * dot(model, sum) / power;
      if (length >= least_ratio * width && variance > 0 && misfit < best.misfit) {
        const double shading = (sum[0] - centred(sum)[0]) / norm / variance;
        best = {width, length, variance, misfit, (shading - (whole[0] - model[0])) / whole[0]};
      }
    }
  }
  return best;
}

// Sums over a few rows of each column, row by row. They are 0 for a block that is left out.
struct Blocks {
  int64_t width;
  int64_t height;
  Floats bends;  // the change of the slope from `reach` bins on the left to as many on the right
  // For each block and the one below it:
  Floats products;  // of the bends
  Floats pair_weights;
  Floats levels;  // the mean of the bins nearby, which a shadow hardly lowers
};

Blocks blocks_of(Workers &workers, const Steps &steps, const Patch &bins, int64_t reach, int64_t most_rows,
                 float least_level) {
  const int64_t rows = std::clamp<int64_t>(most_rows, 1, bins.height / 5);
  const int64_t width = bins.width - 2 * reach;
  const int64_t height = bins.height / rows;
  Floats bends(width * height);
  Floats weights = bends;
  Floats levels = bends;
  workers.for_each(height, [&](int64_t block) {
    const int64_t first = block * width;
    for (int64_t y = block * rows; y < (block + 1) * rows; ++y) {
      for (int64_t i = 0; i < reach; ++i) {
        for (int64_t x = 0; x < width; ++x) {
          bends[first + x] += steps.values.row(y)[x + reach + i] - steps.values.row(y)[x + i];
          weights[first + x] += steps.weights.row(y)[x + reach];
        }
      }
    }
    const float *middle = bins.row(block * rows + rows / 2);
    std::copy_n(&local_mean<8>({middle, middle + bins.width})[reach], width, &levels[first]);
  });
  bends[levels < least_level] = 0;
  weights[levels < least_level] = 0;
  const auto lag = static_cast<int>(width);
  return {width, height, bends, bends * bends.shift(lag), weights * weights.shift(lag), levels.shift(lag)};
}

float centre(const Floats &places, const Floats &masses) {
  return std::transform_reduce(begin(places), end(places), begin(masses), 0.0F) /
         std::reduce(begin(masses), end(masses));
}

// Of the values that are not 0, which stands for a block that is left out.
double mean_of(const Floats &values) {
  return std::reduce(begin(values), end(values)) /
         static_cast<double>(std::ranges::count_if(values, [](float value) { return value != 0; }) + 1);
}

// From blocks a quarter of the length apart, to which the scene's objects add little.
double darkness_of(const Blocks &blocks) {
  const Floats &bends = blocks.bends;
  const Floats far = bends.shift(static_cast<int>(std::max<int64_t>(blocks.height / 4, 2) * blocks.width));
  return mean_of(bends * far * (bends + far)) / 2 / std::pow(mean_of(bends * bends) + 1e-20, 1.5);
}

double kurtosis_of(const Floats &squares) {
  return mean_of(squares * squares) / (std::pow(mean_of(squares), 2) + 1e-40);
}

struct Lighting {
  bool has_plain_background = false;
  bool multiplies = false;
};

// A dark background that shows the pattern has light of its own, so the dark level is then set to 0.
Lighting lighting_of(const Blocks &blocks, Levels &levels) {
  constexpr double kDarknessOfShadows = 0.1;
  const Floats &products = blocks.products;
  const Floats &weights = blocks.pair_weights;
  const std::valarray<bool> is_dark = blocks.levels < levels.least_signal();
  const Floats dark = products[is_dark && weights > 0.0F];
  const Floats lit = products[!is_dark && weights > 0.0F];
  const bool has_background = 5 * dark.size() > lit.size();
  const bool is_plain = has_background && 20 * lit.size() > dark.size() &&
                        mean_of(dark.apply(sign_of)) < 0.5 * mean_of(lit.apply(sign_of));
  if (has_background && !is_plain && !levels.has_negative_samples()) {
    levels.dark = levels.of_sample(0);
  }
  // The power of what is added lies where the weights do, and that of a factor lies in brighter places. Where
  // the light hardly varies, the two cannot be told apart.
  const Floats light = blocks.levels - static_cast<float>(levels.dark);
  const float plain = centre(light, weights);
  const float bright = centre(light, weights * light);
  const bool follows_light =
      bright > 1.015F * plain && centre(light, products) > std::lerp(plain, bright, 0.7F);
  return {is_plain, follows_light || darkness_of(blocks) > kDarknessOfShadows};
}

// Each tile's power is taken three standard errors too high, so that a busy scene does not pass for absence.
double calm_of(const Blocks &blocks, int64_t tiles_across) {
  struct Sums {
    double count = 0, weights = 1e-30, products = 0, squares = 0;
  };
  std::array<Sums, 32> tiles{};
  for (int64_t y = 0, i = 0; y + 1 < blocks.height; ++y) {
    for (int64_t part = 0; part < tiles_across; ++part) {
      Sums &tile = tiles.at(4 * y / (blocks.height - 1) * tiles_across + part);
      for (const int64_t end = y * blocks.width + (part + 1) * blocks.width / tiles_across; i < end; ++i) {
        tile.count += sign_of(blocks.pair_weights[i]);
        tile.weights += blocks.pair_weights[i];
        tile.products += blocks.products[i];
        tile.squares += sign_of(blocks.pair_weights[i]) * blocks.bends[i] * blocks.bends[i];
      }
    }
  }
  const double enough = 0.3 * std::ranges::max(tiles, {}, &Sums::count).count;
  const auto most_power = [&](const Sums &tile) {
    return tile.count > enough ? (tile.products + 3 * tile.squares / std::sqrt(tile.count)) / tile.weights
                               : 1e30;
  };
  return most_power(std::ranges::min(tiles, {}, most_power)) * blocks.pair_weights.sum() /
         std::max(blocks.products.sum(), 1e-30F);
}

// The best likeness of the profile across with itself, from `least_shift` bins on. With several bands, each
// has its own profile, in which rows that lean do not cancel.
double repetition_of(const Blocks &blocks, int64_t least_shift, int64_t bands) {
  const int64_t pitch = blocks.width + blocks.width / 3;
  Floats profiles(bands * pitch);
  for (int64_t y = 0; y < blocks.height; ++y) {
    profiles[std::slice(y * bands / blocks.height * pitch, blocks.width, 1)] +=
        blocks.bends[std::slice(y * blocks.width, blocks.width, 1)];
  }
  const auto likeness = [&](int64_t shift) {
    return std::transform_reduce(begin(profiles) + shift, end(profiles), begin(profiles), 0.0F);
  };
  float best = 0;
  for (int64_t shift = least_shift; shift < blocks.width / 3; ++shift) {
    best = std::max(best, likeness(shift));
  }
  return best / (likeness(0) + 1e-30);
}

// Shadows add up on the light's way, so the plane is lit from the end that has less of them.
bool is_lit_from_below(const Blocks &blocks) {
  Floats places(blocks.products.size());
  std::iota(begin(places), end(places), 0);
  return centre(places, blocks.products.apply(sign_of) * std::sqrt(std::abs(blocks.products))) <
         centre(places, std::sqrt(blocks.pair_weights));
}

// How many pixels a Gaussian's power is spread over.
double pixels_of(double sigma, double most) {
  return std::clamp(2 * std::sqrt(std::numbers::pi) * sigma, 1.0, most);
}

// The model is a likelihood when P is the streaks' power spectrum over the image's roughness.
void set_filter(const Plane &plane, const Cutout &cutout, const Shape &shape, double shading,
                Treatment &streaks) {
  constexpr double kShadingOverRoughness = 3;
  // Scenes have little that is fine and much that is coarse, so the level follows the width beyond these.
  constexpr double kFine = 0.8;
  constexpr double kCoarse = 2.1;
  // Strong streaks need less than their power says, and faint ones more.
  constexpr double kPowerOfContrast = -0.25;
  constexpr double kBlurOfShear = 0.22;  // the variance, in pixels, that the cutout adds
  constexpr double kLongest = 430;       // beyond this a longer filter gains nothing
  const auto across = static_cast<double>(cutout.across);
  const double wide = shape.width * across;
  const double tall = std::min(shape.length * static_cast<double>(cutout.along), kLongest * across);
  const double secant = std::hypot(1, cutout.direction.slope);
  const double blur = secant > 1 ? std::clamp(wide * wide - kBlurOfShear, 0.0, kBlurOfShear) : 0;
  const double peak = shape.variance * pixels_of(wide, 100) *
                      pixels_of(tall, 1.5 * static_cast<double>(plane.height(cutout.direction.turned)));
  const double contrast = std::sqrt(shape.variance) / shading + 1e-9;
  const double level = peak * kShadingOverRoughness * std::pow(contrast, kPowerOfContrast) *
                       std::clamp(wide, kFine, kCoarse) / wide / shading;
  streaks.width = to_digits(std::sqrt(wide * wide - blur) / secant, 2);
  streaks.length = to_digits(tall * secant, 2);
  streaks.level = to_digits(level / (streaks.log != 0 ? 1 : plane.levels.units.scale), 2);
}

// Sets `dark`, and returns the bins on the logarithm.
Patch on_logarithm(Workers &workers, Patch bins, const Levels &levels, Treatment &streaks) {
  streaks.dark = rounded_sample(levels, dark_sample(levels, 0.02));
  const auto dark = static_cast<float>(levels.of_sample(streaks.dark));
  const auto least = static_cast<float>(0.01 * levels.light());
  workers.for_ranges(bins.height, kParts, [&](int64_t first, int64_t end) {
    std::for_each(bins.row(first), bins.row(end),
                  [=](float &value) { value = quick_log(std::max(value - dark, least)); });
  });
  return bins;
}

}  // namespace

Pattern measure_pattern(Plane &plane, const Ridge &ridge, std::optional<bool> log, bool is_told) {
  constexpr double kLeastSlenderness = 6;
  constexpr double kBinsInShadow = 2.75;  // in a sigma across
  const double degrees = ridge.direction.degrees();
  Pattern pattern{{Kind::streaks, degrees}, {Kind::shadows, degrees}};
  const int64_t across = std::max<int64_t>(ridge.across / 2, 1);
  const int64_t length = plane.height(ridge.direction.turned);
  // A broad ridge comes from short streaks, which fade within a few of the usual bins.
  const int64_t longest = ridge.is_broad ? 2 : std::clamp<int64_t>(divide_up(length, kRows), 4, 8 * across);
  const int64_t along = std::clamp<int64_t>(length / 32, 1, longest);
  // Lines nearly always leave a ridge, and it must be clear to count, so half the rows do.
  const int64_t rows = ridge.is_left_by_lines ? kRows / 2 : kRows;
  const Cutout cutout = plane.cutout(ridge.direction, across, along, kColumns, rows);
  const Patch bins = plane.gather(cutout);
  if (bins.width < 2 * kShifts || bins.height < 8) {
    return pattern;
  }
  Levels levels = plane.levels;
  Steps steps = steps_of(plane.workers, bins);
  const Lighting lighting = lighting_of(
      blocks_of(plane.workers, steps, bins, across > 1 ? 2 : 1, ridge.is_broad ? 2 : 4, -INFINITY), levels);
  pattern.may_multiply = log.value_or(!levels.is_signed());
  if (log.value_or(pattern.may_multiply && lighting.multiplies)) {
    pattern.streaks.log = 1;
    steps = steps_of(plane.workers, on_logarithm(plane.workers, bins, levels, pattern.streaks));
  }
  const Shape shape =
      best_shape(plane.workers, steps,
                 is_told ? kLeastSlenderness * static_cast<double>(across) / static_cast<double>(along) : 0);
  set_filter(plane, cutout, shape, steps.shading, pattern.streaks);
  pattern.misfit = shape.misfit;
  pattern.imbalance = shape.imbalance;
  pattern.share = shape.variance * model_of(shape.width)[0] * correlation(steps.weights, 0, 0) /
                  (correlation(steps.values, 0, 0) + 1e-30);
  pattern.contrast = std::sqrt(shape.variance) / (pattern.streaks.log != 0 ? 1 : levels.light());
  pattern.prominence = std::sqrt(shape.variance) / steps.shading;

  const int64_t reach = std::lround(0.5 + shape.width);
  const Blocks blocks =
      blocks_of(plane.workers, steps, bins, reach, std::min<int64_t>(std::lround(0.7 * shape.length), 8),
                lighting.has_plain_background ? levels.least_signal() : -INFINITY);
  const std::array<std::function<void()>, 7> measures = {
      [&] { pattern.is_all_there_is = is_one_profile(bins, levels.light()); },
      [&] { pattern.likeness = mean_of(blocks.products.apply(sign_of)); },
      [&] { pattern.calm = calm_of(blocks, std::clamp<int64_t>(blocks.width / (24 * reach), 3, 8)); },
      [&] {
        pattern.repetition =
            std::max(repetition_of(blocks, reach + 1, 1), repetition_of(blocks, reach + 1, 4));
      },
      [&] { pattern.darkness = darkness_of(blocks); },
      [&] { pattern.kurtosis = kurtosis_of(blocks.bends * blocks.bends); },
      [&] { pattern.shadows.length = is_lit_from_below(blocks) ? 1 : 0; }};
  plane.workers.for_each(std::ssize(measures), [&](int64_t i) { measures.at(i)(); });
  pattern.shadows.width = std::max(std::floor(pattern.streaks.width / kBinsInShadow), 1.0);
  pattern.shadows.dark = rounded_sample(levels, dark_sample(levels, 0));
  return pattern;
}

}  // namespace gpuimg::vsnr
