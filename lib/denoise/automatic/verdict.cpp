#include "denoise/automatic/verdict.hpp"

#include <numeric>

namespace gpuimg::vsnr {
namespace {

constexpr double kLeastPersistence = 0.6;
constexpr int64_t kWidestLines = 2;  // pixels of a bin
// Sigmas across, in pixels. Removing a thin pattern by mistake costs little.
constexpr double kThin = 1.5;
constexpr double kWide = 2.5;
constexpr double kMostSkew = 0.45;  // of noise
constexpr double kNearAxis = 6;     // degrees
// Log odds. Stripes that come second, or that could be lines, need more: a mistake would cost more than it
// gains.
constexpr double kLikely = 0;
constexpr double kSure = 3;

bool is_upright(const Evidence &evidence) {
  return std::remainder(evidence.degrees, 90) == 0;
}

bool is_on_a_lattice(const Evidence &evidence, bool is_told) {
  return evidence.lattice_across > kLeastLatticeShare && !evidence.is_second &&
         (is_upright(evidence) || !is_told);
}

Verdict verdict_on_a_lattice(const Evidence &evidence, bool is_told) {
  return is_upright(evidence) && (is_told || evidence.score >= kLeastScore) ? Verdict::lines_on_a_lattice
                                                                            : Verdict::scene;
}

// Streaks over bricks are much stronger than those, and irregular.
bool may_lie_over_a_lattice(const Evidence &evidence) {
  constexpr double kSparsityOfWaves = 2.3;  // a sine has 1.5, and noise 3
  return evidence.score > 2 * evidence.score_across && evidence.score >= kSureScore &&
         evidence.sparsity > kSparsityOfWaves && evidence.smoothness > 0;
}

bool may_be_lines(const Evidence &evidence) {
  constexpr double kCalmOfFrame = 0.3;
  constexpr double kCoverageOfFrame = 0.03;
  return is_upright(evidence) && !evidence.follows_lines && evidence.persistence > kLeastPersistence &&
         evidence.score >= kLeastScore &&
         (evidence.calm > kCalmOfFrame || evidence.coverage > kCoverageOfFrame);
}

bool are_lines(const Evidence &evidence) {
  const bool are_thin_columns = evidence.degrees == 0 && evidence.scale <= kWidestLines;
  return may_be_lines(evidence) && (are_thin_columns || evidence.persistence > kSurePersistence);
}

// Rods, fibres and the joints of bricks are short, and of one sign.
bool are_objects(const Evidence &evidence) {
  constexpr double kSlender = 30;
  return std::abs(evidence.fit.skew) > kMostSkew && evidence.fit.length < kSlender * evidence.fit.width;
}

// Short, and nearly level. An instrument's stripes keep to an axis exactly, or are long.
bool may_be_ripples(const Evidence &evidence) {
  constexpr double kLongest = 12;
  return evidence.fit.length <= kLongest && !is_upright(evidence) &&
         degrees_between(evidence.degrees, 90) <= kNearAxis;
}

// A slope, or the wall of a tube in a sinogram.
bool is_an_edge(const Evidence &evidence) {
  constexpr double kMostImbalance = 0.3;
  constexpr double kLeastCalm = 0.4;
  return evidence.fit.width > kThin &&
         (evidence.fit.imbalance > kMostImbalance ||
          (is_upright(evidence) && evidence.persistence > kLeastPersistence && evidence.calm < kLeastCalm));
}

// As of a horizon or a shelf: a quarter of the plane has none of it.
bool is_a_band(const Evidence &evidence) {
  constexpr double kLeastCoverage = 0.015;
  return evidence.fit.width > kThin && evidence.coverage < kLeastCoverage;
}

// A logistic regression, fitted on real and synthetic stripes against clean micrographs and 650 ImageNet
// photos. Each case weighed as much as treating it gained or harmed. Shadows are skewed by nature.
double log_odds_of_stripes(const Evidence &evidence, bool as_shadows) {
  const StreakFit &fit = evidence.fit;
  const std::array terms = {
      3.74 * std::log(evidence.score),
      -1.21 * std::log(std::clamp(evidence.sparsity, 3.0, 100.0)),
      -1.36 * std::log(std::clamp(evidence.sparsity, 3.0, 8.0)),
      38.8 * std::clamp(evidence.coverage, -0.02, 0.06),
      (fit.length < 14 * fit.width ? 1.71 : 0.87) * std::log(std::clamp(evidence.calm, 0.05, 1.0)),
      3.54 * std::min(evidence.lattice_across, kLeastLatticeShare),
      std::abs(std::remainder(evidence.degrees, 90)) > kNearAxis ? 1.30 : 0,
      -2.35 * std::log(fit.misfit + 0.02),
      -8.86 * std::min(std::abs(fit.imbalance), 0.5),
      as_shadows ? 2.06 : -1.99 * std::min(std::abs(fit.skew), 1.0),
      -1.43 * std::log(std::clamp(fit.share, 0.02, 1.0)),
      5.40 * std::clamp(fit.share, 0.5, 1.0),
      0.89 * std::log(std::clamp(fit.length / fit.width, 2.0, 60.0)),
  };
  return std::accumulate(terms.begin(), terms.end(), -17.05);
}

bool may_be_stripes(const Evidence &evidence) {
  constexpr double kLeastSlenderness = 4;
  return evidence.fit.level > 0 && evidence.fit.length >= kLeastSlenderness * evidence.fit.width &&
         !is_an_edge(evidence);
}

bool are_streaks(const Evidence &evidence, double least_odds) {
  return may_be_stripes(evidence) && !are_objects(evidence) && !is_a_band(evidence) &&
         log_odds_of_stripes(evidence, false) > (may_be_ripples(evidence) ? kSure : least_odds);
}

// Shadows last to the far side, and the optics blur them.
bool may_be_shadows(const Evidence &evidence) {
  constexpr double kLeastSteadiness = 0.5;
  constexpr double kSteadierThanTrunks = 0.68;
  constexpr double kSteadinessOfDarkLines = 0.3;
  constexpr double kSmoothnessOfLines = -0.25;
  if (evidence.scale == 1 && evidence.smoothness < kSmoothnessOfLines) {
    return false;
  }
  const bool are_dark_lines = evidence.fit.skew > kMostSkew && evidence.fit.length >= 20 * evidence.fit.width;
  return !evidence.is_second && evidence.steadiness > (evidence.fit.width > kWide ? kSteadierThanTrunks
                                                       : are_dark_lines           ? kSteadinessOfDarkLines
                                                                                  : kLeastSteadiness);
}

}  // namespace

std::optional<Verdict> judge_without_fit(const Evidence &evidence, bool is_told) {
  constexpr double kSparsityOfEdges = 25;
  if (evidence.is_second && evidence.sparsity > kSparsityOfEdges && !may_be_lines(evidence)) {
    return Verdict::scene;
  }
  if (is_on_a_lattice(evidence, is_told)) {
    return may_lie_over_a_lattice(evidence) ? std::nullopt
                                            : std::optional(verdict_on_a_lattice(evidence, is_told));
  }
  return are_lines(evidence) && evidence.smoothness < 0 ? std::optional(Verdict::lines) : std::nullopt;
}

Verdict judge(const Evidence &evidence, bool is_told) {
  if (const std::optional<Verdict> verdict = judge_without_fit(evidence, is_told)) {
    return *verdict;
  }
  constexpr double kMisfitOfWaves = 0.25;
  if (is_on_a_lattice(evidence, is_told) &&
      (evidence.fit.misfit > kMisfitOfWaves || !are_streaks(evidence, kSure))) {
    return verdict_on_a_lattice(evidence, is_told);
  }
  const bool is_left_by_lines = evidence.follows_lines && evidence.fit.width < kThin;
  const bool must_be_sure = are_lines(evidence) || (evidence.is_second && !is_left_by_lines);
  if (are_streaks(evidence, must_be_sure ? kSure : kLikely) || (is_told && !must_be_sure)) {
    return may_be_shadows(evidence) ? Verdict::shadows_or_streaks : Verdict::streaks;
  }
  if (may_be_shadows(evidence) && !are_lines(evidence) && may_be_stripes(evidence) &&
      log_odds_of_stripes(evidence, true) > kLikely) {
    return Verdict::shadows_or_scene;
  }
  // Removing lines takes only what is white across them, so it needs less proof.
  const bool are_thin = may_be_lines(evidence) && evidence.scale <= kWidestLines;
  if ((are_lines(evidence) || are_thin) && !(is_a_band(evidence) && evidence.smoothness > 0.5)) {
    return Verdict::lines;
  }
  return is_told ? Verdict::streaks : Verdict::scene;
}

// On the logarithm, streaks that are added to a dark image seem to darken too. Shadows leave a dark
// background plain, but there bright objects pass for a part of the pattern.
bool are_shadows(const Evidence &evidence, double dark_share) {
  constexpr std::array kLeastShares = {0.75, 0.62, 0.85};  // by Background
  constexpr double kLeastContrast = 0.02;
  constexpr double kSparsityOfNoise = 3.5;
  constexpr double kSureShare = 0.85;
  const double least = evidence.sparsity < kSparsityOfNoise
                           ? kSureShare
                           : kLeastShares.at(static_cast<size_t>(evidence.background));
  return dark_share > least && evidence.contrast > kLeastContrast;
}

}  // namespace gpuimg::vsnr
