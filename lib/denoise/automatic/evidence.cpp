#include "denoise/automatic/evidence.hpp"

#include <numeric>

#include "core/quantile.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr int64_t kColumns = 513;
constexpr int64_t kRows = 256;
constexpr int64_t kBlockRows = 8;
constexpr float kLogFloor = 0.03F;  // of the light

// One column of kBlockRows bins of the difference across, without what its neighbours share.
struct Block {
  float mean = 0;
  float sign = 0;       // the mean of the signs
  float roughness = 0;  // the mean change from bin to bin
  float light = 0;      // 0 at the dark level and 1 at the high one
  bool counts = false;
};

// A block and the one below it.
struct Pair {
  int tile;
  float product;  // of the means
  float square;
  float signs;
  float roughness;
  float light;
};

class Blocks {
 public:
  Blocks(Plane &plane, const Patch &bins, bool log)
      : width_(bins.width - 1),
        rows_(std::min(kBlockRows, bins.height / 4)),
        height_(bins.height / rows_),
        blocks_(width_ * height_) {
    plane.workers.for_each(height_, [&](int64_t y) { measure(bins, plane.levels, log, y); });
    leave_out_background();
  }

  [[nodiscard]] std::vector<Pair> pairs() const {
    const int64_t across = std::clamp<int64_t>(width_ / 24, 3, 8);
    std::vector<Pair> pairs;
    pairs.reserve(blocks_.size());
    for_pairs(1, [&](int64_t x, int64_t y, const Block &a, const Block &b) {
      pairs.push_back({static_cast<int>(y * 4) / static_cast<int>(height_ - 1) * 8 +
                           static_cast<int>(x * across) / static_cast<int>(width_),
                       a.mean * b.mean, (a.mean * a.mean + b.mean * b.mean) / 2, a.sign * b.sign,
                       (a.roughness + b.roughness) / 2, b.light});
    });
    return pairs;
  }

  // On the logarithm, what is added to the samples is strongest in the dark.
  [[nodiscard]] Background background() const { return background_; }

  // Of the signs of blocks `lag` apart.
  [[nodiscard]] double covariance(int64_t lag) const {
    double sum = 0;
    double count = 0;
    for_pairs(lag, [&](int64_t, int64_t, const Block &a, const Block &b) {
      sum += a.sign * b.sign;
      ++count;
    });
    return sum / std::max(count, 1.0);
  }

 private:
  template <class Visit>
  void for_pairs(int64_t lag, const Visit &visit) const {
    for (int64_t y = 0; y + lag < height_; ++y) {
      for (int64_t x = 0; x < width_; ++x) {
        const Block &a = blocks_[y * width_ + x];
        const Block &b = blocks_[(y + lag) * width_ + x];
        if (a.counts && b.counts) {
          visit(x, y, a, b);
        }
      }
    }
  }

  void measure(const Patch &bins, const Levels &levels, bool log, int64_t y) {
    Block *blocks = &blocks_[y * width_];
    const float share = 1 / static_cast<float>(rows_);
    std::vector<float> light(bins.width);
    std::vector<float> steps(width_);
    std::vector<float> above(width_);
    std::array<std::vector<float>, 4> sums;
    sums.fill(above);
    auto &[means, signs, roughness, lights] = sums;
    const auto dark = static_cast<float>(levels.dark);
    const auto scale = static_cast<float>(1 / levels.light());
    for (int64_t row = 0; row < rows_; ++row) {
      const float *values = bins.row(y * rows_ + row);
      std::transform(values, values + bins.width, light.begin(),
                     [=](float value) { return (value - dark) * scale; });
      std::transform(lights.begin(), lights.end(), light.begin(), lights.begin(), std::plus<>());
      if (log) {
        std::ranges::transform(light, light.begin(),
                               [](float value) { return quick_log(std::max(value, 0.0F) + kLogFloor); });
      }
      std::transform(light.begin() + 1, light.end(), light.begin(), steps.begin(), std::minus<>());
      std::ranges::transform(steps, local_mean<3>(steps), steps.begin(), std::minus<>());
      const std::vector<float> &before = row > 0 ? above : steps;
      for (int64_t x = 0; x < width_; ++x) {
        means[x] += steps[x];
        signs[x] += sign_of(steps[x]);
        roughness[x] += std::abs(steps[x] - before[x]);
      }
      above.swap(steps);
    }
    for (int64_t x = 0; x < width_; ++x) {
      blocks[x] = {share * means[x], share * signs[x], share * roughness[x], share * lights[x],
                   share * (roughness[x] + std::abs(means[x])) > 1e-6F};
    }
  }

  // A dark background counts only if it shows the pattern too.
  void leave_out_background() {
    std::array<double, 2> sums{};
    std::array<double, 2> counts{};
    std::array<double, 2> powers{};
    for_pairs(1, [&](int64_t, int64_t, const Block &a, const Block &b) {
      const size_t is_lit = b.light > Levels::kLeastSignal ? 1 : 0;
      sums[is_lit] += a.sign * b.sign;
      ++counts[is_lit];
      powers[is_lit] += a.mean * b.mean;
    });
    const bool is_plain = sums[0] * counts[1] < 0.5 * sums[1] * counts[0] && counts[1] > 0.05 * counts[0];
    if (counts[0] > 0.2 * counts[1]) {
      const bool is_stronger = powers[0] * counts[1] > 1.5 * powers[1] * counts[0];
      background_ =
          !is_plain && (is_stronger || sums[0] > 0.2 * counts[0]) ? Background::striped : Background::plain;
    }
    if (is_plain) {
      std::ranges::for_each(
          blocks_, [](Block &block) { block.counts = block.counts && block.light > Levels::kLeastSignal; });
    }
  }

  int64_t width_;
  int64_t rows_;
  int64_t height_;
  std::vector<Block> blocks_;
  Background background_ = Background::none;
};

template <class Value>
double mean_of(const std::vector<Pair> &pairs, const Value &value) {
  return std::transform_reduce(pairs.begin(), pairs.end(), 0.0, std::plus<>(), value) /
         static_cast<double>(pairs.size());
}

template <class Value>
double quantile_of(const std::vector<Pair> &pairs, double share, const Value &value) {
  constexpr int64_t kEnough = 2048;
  const int64_t step = std::ssize(pairs) / kEnough | 1;
  return quantile(numbers_of(std::ssize(pairs) / step, [&](int64_t i) { return value(pairs[i * step]); }),
                  share);
}

// A quantile of the means of the tiles that have enough pairs.
template <class Value>
double over_tiles(const std::vector<Pair> &pairs, double share, const Value &value) {
  std::array<double, 32> sums{};
  std::array<double, 32> counts{};
  for (const Pair &pair : pairs) {
    sums.at(pair.tile) += value(pair);
    ++counts.at(pair.tile);
  }
  const double enough = 0.3 * std::ranges::max(counts);
  return quantile(numbers_of(32, [&](int64_t i) { return counts[i] > enough ? sums[i] / counts[i] : NAN; }),
                  share);
}

// Whether the pattern's power in the brighter half, over that in the darker, is nearer to what a factor gives
// than to 1. Calm blocks count most.
bool grows_with_light(const std::vector<Pair> &pairs, double usual) {
  const double middle = quantile_of(pairs, 0.5, [](const Pair &pair) { return pair.light; });
  std::array<double, 2> power{};
  std::array<double, 2> light{};
  std::array<double, 2> weights{1e-30, 1e-30};
  for (const Pair &pair : pairs) {
    const double weight = 1 / std::pow(pair.roughness + usual, 2);
    const size_t half = pair.light > middle ? 1 : 0;
    power[half] += weight * pair.product;
    light[half] += weight * pair.light;
    weights[half] += weight;
  }
  return power[1] * light[0] > power[0] * light[1];
}

void measure_pattern(const Blocks &blocks, Evidence &evidence) {
  constexpr size_t kLeastPairs = 50;
  const std::vector<Pair> pairs = blocks.pairs();
  if (pairs.size() < kLeastPairs) {
    return;
  }
  const double usual = quantile_of(pairs, 0.5, [](const Pair &pair) { return pair.roughness; }) + 1e-6;
  const auto strength = [](const Pair &pair) { return double{std::max(pair.product, 0.0F)}; };
  // Bright particles are rough, and must not pass for a few strong stripes.
  const auto calm_strength = [&](const Pair &pair) {
    return strength(pair) / std::pow(pair.roughness + 2 * usual, 2);
  };
  evidence.sparsity = mean_of(pairs, [&](const Pair &pair) { return std::pow(calm_strength(pair), 2); }) /
                      (std::pow(mean_of(pairs, calm_strength), 2) + 1e-30);
  evidence.contrast =
      std::sqrt(std::max(mean_of(pairs, [](const Pair &pair) { return pair.product; }), 1e-12));
  evidence.calm =
      std::sqrt(over_tiles(pairs, 0, [](const Pair &pair) { return pair.square; })) / evidence.contrast;
  evidence.coverage = over_tiles(pairs, 0.25, [](const Pair &pair) { return pair.signs; });
  evidence.steadiness = std::clamp(blocks.covariance(3) / std::max(blocks.covariance(1), 1e-3), 0.0, 1.0);
  evidence.background = blocks.background();
  evidence.multiplies = grows_with_light(pairs, usual);
}

// From the mean signs of the difference across, in eighths of the length.
void measure_length(Workers &workers, const Patch &bins, Evidence &evidence) {
  constexpr int64_t kParts = 8;
  std::vector<std::vector<float>> parts(kParts, std::vector<float>(bins.width - 1));
  workers.for_each(kParts, [&](int64_t part) {
    std::vector<float> &signs = parts[part];
    for (int64_t y = bins.height / kParts * part; y < bins.height / kParts * (part + 1); ++y) {
      for (int64_t x = 0; x + 1 < bins.width; ++x) {
        signs[x] += sign_of(bins.row(y)[x + 1] - bins.row(y)[x]);
      }
    }
    std::ranges::transform(signs, running_mean(signs, 8), signs.begin(), std::minus<>());
  });
  std::erase_if(parts, [](const std::vector<float> &signs) {
    return std::ranges::all_of(signs, [](float sign) { return sign == 0; });
  });
  const auto likeness = [&](int64_t least_lag, int64_t most_lag, int64_t shift) {
    double sum = 0;
    double count = 0;
    for (int64_t a = 0; a < std::ssize(parts); ++a) {
      for (int64_t b = a + least_lag; b <= a + most_lag && b < std::ssize(parts); ++b, ++count) {
        sum += std::inner_product(parts[a].begin() + shift, parts[a].end(), parts[b].begin(), 0.0);
      }
    }
    return sum / std::max(count, 1.0);
  };
  const double near = likeness(1, 1, 0);
  if (near <= 0.05 * likeness(0, 0, 0)) {
    return;  // too short for either
  }
  evidence.persistence = likeness(std::ssize(parts) / 2, kParts, 0) / near;
  evidence.smoothness = likeness(1, 1, 1) / near;
}

// From bins of `along` pixels.
void measure(Plane &plane, const Ridge &ridge, int64_t along, Evidence &evidence) {
  const Patch bins = plane.gather(plane.cutout(ridge.direction, ridge.across, along, kColumns, kRows));
  if (bins.width < 8 || bins.height < 8) {
    return;
  }
  std::array<Evidence, 3> parts = {evidence, evidence, evidence};
  auto &[linear, log, whole] = parts;
  plane.workers.for_each(3, [&](int64_t task) {
    if (task < 2) {
      measure_pattern(Blocks(plane, bins, task == 1), parts.at(task));
    } else {
      measure_length(plane.workers, bins, parts.at(task));
    }
  });
  // Stripes are added on one of the two curves, and are most even there.
  evidence = log.calm / log.sparsity > linear.calm / linear.sparsity ? log : linear;
  evidence.persistence = whole.persistence;
  evidence.smoothness = whole.smoothness;
  evidence.contrast = log.contrast;
  evidence.background = log.background;
  evidence.multiplies = linear.multiplies;
}

}  // namespace

Evidence weigh_evidence(Plane &plane, const Ridges &ridges, const Ridge &ridge) {
  const bool turned = ridge.direction.turned;
  Evidence evidence{.score = ridge.score,
                    .degrees = ridge.direction.degrees(),
                    .scale = ridge.across,
                    .score_across = ridges.best_score(!turned),
                    .lattice = ridges.peak_share(turned),
                    .lattice_across = ridges.peak_share(!turned)};
  const int64_t length = plane.height(turned);
  measure(plane, ridge, std::max(divide_up(length, kRows), std::min<int64_t>(4, divide_up(length, 32))),
          evidence);
  return evidence;
}

// Short streaks do not last from one of the usual blocks to the next, so their evenness is measured again.
void add_fit(Plane &plane, const Ridge &ridge, const StreakFit &fit, Evidence &evidence) {
  constexpr double kShort = 36;
  evidence.fit = fit;
  if (fit.level > 0 && fit.length < kShort) {
    Evidence finer = evidence;
    measure(plane, ridge, fit.length < kShort / 2 ? 1 : 2, finer);
    evidence.sparsity = finer.sparsity;
    evidence.calm = finer.calm;
    evidence.coverage = finer.coverage;
  }
}

}  // namespace gpuimg::vsnr
