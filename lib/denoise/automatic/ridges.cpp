#include "denoise/automatic/ridges.hpp"

#include <numeric>

#include "denoise/filter.hpp"
#include "denoise/grid.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr int64_t kLeastSide = 24;  // bins of a patch
// Long patches span the plane along an axis, in few rows. Square ones serve every direction.
constexpr int64_t kLongColumns = 513;
constexpr int64_t kLongRows = 128;
constexpr double kLongDegrees = 6;
constexpr int64_t kSquareSide = 256;
constexpr double kSquareSlope = 1.05;
// Below this share of signal, long patches are also scanned without their dark parts.
constexpr double kMostlyDark = 0.6;
// A broad ridge is common in scenes, so it needs a higher score.
constexpr double kWeightOfBroad = 0.65;
// Long patches give the better angle.
constexpr double kBonusOfLong = 2;

// In frequencies along y: the ridge, and the band on each side that it is compared with.
struct Bands {
  int64_t radius;
  float rim;
  int64_t beside;
  int64_t radius_beside;
};
constexpr Bands kNarrow{1, 0.5F, 7, 3};
constexpr Bands kBroad{2, 1, 17, 5};

// The sign of the difference across, which ignores gain and flat areas. The columns with the steadiest sign
// are left out: a few long edges must not count as stripes.
Patch power_of_signs(HostDevice &cpu, const Cutout &cutout, const float *bins, float least) {
  const int64_t width = fast_size_within(cutout.columns - 1);
  const int64_t height = fast_size_within(cutout.rows);
  const auto signs = std::make_unique_for_overwrite<double[]>(width * height);
  std::vector<float> sums(width);
  for (int64_t y = 0; y < height; ++y) {
    const float *row = bins + y * cutout.columns;
    for (int64_t x = 0; x < width; ++x) {
      const float sign = sign_of(row[x + 1] - row[x]) *
                         static_cast<float>(static_cast<int>(row[x] + row[x + 1] >= 2 * least));
      signs[y * width + x] = sign;
      sums[x] += sign;
    }
  }
  std::vector<int64_t> order(width);
  std::iota(order.begin(), order.end(), 0);
  const auto steadiest = order.begin() + std::max<int64_t>(width / 50, 4);
  std::ranges::partial_sort(order, steadiest, std::greater(),
                            [&](int64_t x) { return std::pair(std::abs(sums[x]), x); });
  for (int64_t y = 0; y < height; ++y) {
    std::for_each(order.begin(), steadiest, [&](int64_t x) { signs[y * width + x] = 0; });
  }
  const std::vector<double> power =
      cpu.power_spectrum(View::packed(signs.get(), SampleType::f64, width, height), width, height, 1);
  Patch kept(width / 2 + 1, height);
  std::ranges::transform(power, kept.values.begin(),
                         [](double value) { return static_cast<float>(value + 1e-3); });
  return kept;
}

// The lowest eighth of the frequencies across is the scene's.
int64_t first_frequency(const Patch &power) {
  return power.width / 8;
}

double share_in_peaks(const Patch &power) {
  constexpr double kPeak = 30;  // times the mean
  const auto sum_above = [&](float least) {
    std::vector<float> sums(power.width);
    for (int64_t y = 0; y < power.height; ++y) {
      std::transform(sums.begin(), sums.end(), power.row(y), sums.begin(),
                     [least](float sum, float value) { return sum + (value > least ? value : 0); });
    }
    return std::accumulate(sums.begin() + first_frequency(power), sums.end(), 0.0);
  };
  const double all = sum_above(0);
  return sum_above(static_cast<float>(
             kPeak * all / static_cast<double>(power.height * (power.width - first_frequency(power))))) /
         all;
}

// Row y is the mean of the rows within `radius` of y. The outermost two count `rim` times.
Patch smoothed(const Patch &power, int64_t radius, float rim) {
  Patch means(power.width, power.height);
  const float share = 1 / (static_cast<float>(2 * radius - 1) + 2 * rim);
  for (int64_t y = 0; y < power.height; ++y) {
    for (int64_t away = -radius; away <= radius; ++away) {
      const float weight = std::abs(away) == radius ? rim * share : share;
      std::transform(means.row(y), means.row(y + 1), power.row((y + away + power.height) % power.height),
                     means.row(y), [weight](float sum, float value) { return sum + weight * value; });
    }
  }
  return means;
}

// log(ridge / beside), clipped so that a few peaks cannot make a ridge.
Patch contrast_of(const Patch &power, const Bands &bands) {
  constexpr float kMost = 0.635F;  // (e^1.5 - 1) / (e^1.5 + 1)
  Patch contrast = smoothed(power, bands.radius, bands.rim);
  const Patch beside = smoothed(power, bands.radius_beside, 1);
  for (int64_t y = 0; y < power.height; ++y) {
    const float *above = beside.row((y - bands.beside + power.height) % power.height);
    const float *below = beside.row((y + bands.beside) % power.height);
    float *ridge = contrast.row(y);
    for (int64_t x = 0; x < power.width; ++x) {
      const float larger = std::max(above[x], below[x]);
      ridge[x] = log_of_ratio(std::min(std::max((ridge[x] - larger) / (ridge[x] + larger), -kMost), kMost));
    }
  }
  return contrast;
}

// Of the lines that reach rows -most to most at the highest frequency across.
std::vector<float> line_scores(const Patch &power, const Bands &bands, int64_t most) {
  constexpr int64_t kRowsPerBaseline = 5;
  constexpr int64_t kMostCounted = 256;  // frequencies, so that a large image needs the same contrast
  const int64_t first = first_frequency(power);
  const Patch contrast = contrast_of(power, bands);
  double baseline = 0;
  for (int64_t y = 0; y < power.height; y += kRowsPerBaseline) {
    baseline += std::reduce(contrast.row(y) + first, contrast.row(y + 1));
  }
  baseline /= static_cast<double>(divide_up(power.height, kRowsPerBaseline));
  const auto count = static_cast<double>(power.width - first);
  std::vector<float> scores;
  for (int64_t line = -most; line <= most; ++line) {
    const float rise = static_cast<float>(-line) / static_cast<float>(power.width - 1);
    float sum = 0;
    for (int64_t x = first; x < power.width; ++x) {
      const auto y =
          static_cast<int64_t>(rise * static_cast<float>(x) + (static_cast<float>(power.height) + 0.5F));
      sum += contrast.row(y < power.height ? y : y - power.height)[x];
    }
    scores.push_back(
        static_cast<float>((sum - baseline) / count * std::sqrt(std::min<double>(count, kMostCounted))));
  }
  return scores;
}

std::vector<Ridges::Scan> scan(HostDevice &cpu, const Cutout &cutout, bool long_patch, const float *bins,
                               float least) {
  const Patch power = power_of_signs(cpu, cutout, bins, least);
  const double precision =
      2 * static_cast<double>(cutout.across) / static_cast<double>(power.height * cutout.along);
  const double most_slope = long_patch ? std::tan(radians(kLongDegrees)) : kSquareSlope;
  const int64_t most = std::min(static_cast<int64_t>(most_slope / precision), power.height * 5 / 8);
  std::vector<Ridges::Scan> scans = {{cutout, long_patch, false, precision,
                                      long_patch ? share_in_peaks(power) : 0,
                                      line_scores(power, kNarrow, most)}};
  if (!long_patch && power.height > 4 * kBroad.beside) {
    scans.push_back({cutout, false, true, precision, 0, line_scores(power, kBroad, most)});
  }
  return scans;
}

// The slope is the centre of the peak, whose top the clipping has made flat.
Ridge peak_of(const Ridges::Scan &scan, const Ridges::Wanted &wanted) {
  constexpr float kTop = 0.7F;
  const std::vector<float> &scores = scan.scores;
  const int64_t size = std::ssize(scores);
  const int64_t middle = size / 2;
  const auto direction = [&](double line) {
    return Direction{scan.cutout.direction.turned, (line - static_cast<double>(middle)) * scan.precision};
  };
  int64_t best = -1;
  for (int64_t i = 0; i < size; ++i) {
    if (scores[i] > (best < 0 ? 0 : scores[best]) && wanted(direction(static_cast<double>(i)).degrees())) {
      best = i;
    }
  }
  if (best < 0) {
    return {};
  }
  double moment = 0;
  double mass = 0;
  for (const int64_t way : {-1, 1}) {
    for (int64_t i = way < 0 ? best : best + 1; i >= 0 && i < size && scores[i] > kTop * scores[best];
         i += way) {
      moment += static_cast<double>(i) * (scores[i] - kTop * scores[best]);
      mass += scores[i] - kTop * scores[best];
    }
  }
  return {scores[best] * (scan.is_broad ? kWeightOfBroad : 1), direction(moment / mass), scan.precision,
          scan.cutout.across, scan.is_broad};
}

}  // namespace

Ridges::Ridges(Plane &plane, double degrees, double within, bool has_squares) {
  std::vector<Cutout> cutouts;
  std::vector<bool> are_long;
  const auto add = [&](const Cutout &cutout, bool long_patch) {
    if (cutout.columns > kLeastSide && cutout.rows >= kLeastSide) {
      cutouts.push_back(cutout);
      are_long.push_back(long_patch);
    }
  };
  for (const bool turned : {false, true}) {
    const double away = degrees_between(degrees, turned ? 90 : 0);
    const int64_t along = std::max<int64_t>(divide_up(plane.height(turned), kLongRows), 4);
    for (int64_t across = 1; across <= 8 && away <= within + kLongDegrees; across *= 2) {
      add(plane.cutout({turned}, across, along, kLongColumns, kLongRows), true);
    }
    for (int64_t across = 1; has_squares && across <= 4 && away <= within + 45; across *= 2) {
      add(plane.cutout({turned}, across, across, kSquareSide + 1, kSquareSide), false);
    }
  }
  std::vector<const float *> patches = {plane.gather(cutouts)};
  for (const Cutout &cutout : cutouts) {
    patches.push_back(patches.back() + cutout.columns * cutout.rows);
  }
  const Levels &levels = plane.levels;
  const auto signal = static_cast<float>(levels.dark + Levels::kLeastSignal * levels.light());
  const int64_t count = std::ssize(cutouts);
  std::vector<std::vector<Scan>> found(levels.signal_share < kMostlyDark ? 2 * count : count);
  plane.workers.for_each(std::ssize(found), [&](int64_t task) {
    const int64_t i = task % count;
    if (task < count || are_long[i]) {
      found[task] = scan(plane.cpu, cutouts[i], are_long[i], patches[i], task < count ? -INFINITY : signal);
    }
  });
  for (std::vector<Scan> &some : found) {
    std::ranges::move(some, std::back_inserter(scans_));
  }
}

Ridge Ridges::strongest(const Wanted &wanted) const {
  constexpr double kAgreeingScore = 0.6;  // of the best
  std::vector<Ridge> peaks;
  Ridge best;
  double most = 0;
  for (const Scan &scan : scans_) {
    const Ridge &peak = peaks.emplace_back(peak_of(scan, wanted));
    if (const double merit = peak.score + (scan.is_long && peak.score > 0 ? kBonusOfLong : 0); merit > most) {
      most = merit;
      best = peak;
    }
  }
  const Ridge chosen = best;
  for (const Ridge &peak : peaks) {
    if (peak.score > kAgreeingScore * chosen.score && peak.direction.turned == chosen.direction.turned &&
        std::abs(peak.direction.slope - chosen.direction.slope) < 2 * chosen.precision &&
        peak.precision < best.precision && peak.is_broad == chosen.is_broad) {
      best.direction = peak.direction;
      best.precision = peak.precision;
    }
  }
  if (std::abs(best.direction.slope) < (best.is_broad ? 2 : 0.7) * best.precision) {
    best.direction.slope = 0;
  }
  best.direction = Direction::of_degrees(best.direction.degrees());
  return best;
}

double Ridges::best_score(bool turned) const {
  double best = 0;
  for (const Scan &scan : scans_) {
    if (scan.cutout.direction.turned == turned && !scan.is_broad) {
      best = std::max<double>(best, std::ranges::max(scan.scores));
    }
  }
  return best;
}

double Ridges::peak_share(bool turned) const {
  double most = 0;
  for (const Scan &scan : scans_) {
    most = scan.cutout.direction.turned == turned && scan.is_long ? std::max(most, scan.peak_share) : most;
  }
  return most;
}

}  // namespace gpuimg::vsnr
