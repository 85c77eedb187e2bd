#include "denoise/automatic/verdict.hpp"

#include <numeric>

namespace gpuimg::vsnr {
namespace {

constexpr double kChanceDarkness = 0.3;

// The blurrier they are, the more evenly they must be spread. A few lines are a frame, unless others were
// faulty.
bool may_be_lines(const Ridge &ridge) {
  const Lines &lines = ridge.lines;
  const bool are_spread =
      lines.smoothness < 0.15 ? lines.score > 3 || lines.have_faults : lines.score >= kLeastScore;
  return ridge.direction.slope == 0 && ridge.score >= kLeastScore && lines.persistence > 0.5 &&
         lines.smoothness < 0.5 && are_spread;
}

bool repeats(const Pattern &pattern) {
  return pattern.repetition > 0.55;
}

double log_within(double value, double least, double most) {
  return std::log(std::clamp(value, least, most));
}

// This and the next are logistic regressions. docs/internals/stripes.md says how they were fitted.
double log_odds_of_shadows_over_streaks(const Pattern &pattern) {
  // Chance gives streaks no such skew, whereas shadows on a dim ground have too little contrast to count.
  const double sure_darkness = std::max(pattern.darkness - kChanceDarkness, 0.0);
  return 2.55 + 8.0 * pattern.darkness + 10 * sure_darkness + 1.99 * log_within(pattern.contrast, 0.002, 1) -
         3.85 * std::min(pattern.share, 1.0) + 1.25 * pattern.streaks.log;
}

double log_odds_over_scene(const Ridge &ridge, const Pattern &pattern, bool are_shadows) {
  struct Term {
    double for_streaks, for_shadows, measure;
  };
  const bool is_oblique = std::abs(std::remainder(ridge.direction.degrees(), 90)) > 6;
  const double width = std::log(pattern.streaks.width / static_cast<double>(ridge.across));
  const std::initializer_list<Term> terms = {
      {-24.13, -6.63, 1},
      {8.23, 3.07, std::log(ridge.score)},
      {0.23, 0.56, std::clamp(ridge.lines.score, 0.0, 15.0)},
      {-3.76, -3.76, ridge.is_on_a_lattice ? 1.0 : 0},
      {2.67, 0, is_oblique ? 1.0 : 0},         // scenes keep to the axes
      {-2.84, -1.20, is_oblique ? width : 0},  // but fibres do not
      {-1.21, 0.21, width},
      {2.32, 1.42, log_within(pattern.streaks.length / pattern.streaks.width, 2, 15)},
      {-17.95, -15.24, std::min(pattern.misfit, 0.3) * std::log(ridge.score / 3)},  // a clear ridge fits well
      {-14.72, -12.86, std::min(std::abs(pattern.imbalance), 0.5)},
      {-4.17, -1.94, log_within(pattern.share, 0.02, 1)},  // stripes so strong would score more
      {-1.00, -0.44, log_within(pattern.prominence, 0.02, 20)},
      {4.39, 3.29, log_within(pattern.likeness, 0.03, 1)},
      {3.58, -0.70, std::clamp(pattern.calm, -0.2, 1.0)},
      {3.70, 10.47, std::clamp(pattern.darkness, 0.0, 0.6)},
      {-0.60, -2.55, log_within(pattern.kurtosis, 3, 30)},
      {-0.5, -0.5, std::clamp(ridge.rival - 5, 0.0, 7.0)},  // buildings have lines in several directions
  };
  return std::accumulate(terms.begin(), terms.end(), 0.0, [&](double sum, const Term &term) {
    return sum + term.measure * (are_shadows ? term.for_shadows : term.for_streaks);
  });
}

}  // namespace

bool are_plain_lines(const Ridge &ridge) {
  return may_be_lines(ridge) &&
         (ridge.lines.persistence - ridge.lines.smoothness > 0.85 || ridge.is_on_a_lattice);
}

Odds odds_of(const Ridge &ridge, const Pattern &pattern, const Proof &proof) {
  const double width = pattern.streaks.width;
  const bool is_blurred = width > 0.75;  // as the optics leave a shadow
  const double of_shadows =
      pattern.may_multiply && is_blurred ? log_odds_of_shadows_over_streaks(pattern) : -HUGE_VAL;
  // As of a horizon or a shelf: wide, and absent from a part of the plane.
  const bool is_a_band = width > 1.5 && pattern.calm < 0.05 && pattern.darkness < kChanceDarkness;
  // Sharp lines go first if the pattern is wider than they are. It may be the scene's, and is judged again.
  const bool is_under_lines = is_blurred && may_be_lines(ridge) && ridge.lines.smoothness < -0.05;
  // Wide and short, with no other scene beneath them.
  const bool are_rods = width > 2.5 && pattern.streaks.length < 20 * width && pattern.share > 0.75;
  // Layers, a spectrum or the shells of a tube, under which no specimen would be left.
  const bool are_layers = is_blurred && pattern.is_all_there_is;
  // Only a shadow can change the light so much. These are bright wires or tracks on a dark ground.
  const bool are_objects = (pattern.contrast > 0.3 && pattern.darkness < 0.6 * pattern.contrast - 0.2) ||
                           (pattern.darkness < -0.6 && pattern.share > 0.7);
  const double least_odds = may_be_lines(ridge) ? kSure.log_odds : proof.log_odds;
  const bool may_be_stripes = pattern.streaks.level > 0 && !repeats(pattern) && pattern.misfit < 0.55 &&
                              !is_under_lines && !is_a_band && !are_rods && !are_layers && !are_objects;
  return {may_be_stripes ? log_odds_over_scene(ridge, pattern, of_shadows > 0) - least_odds : -HUGE_VAL,
          of_shadows};
}

Verdict judge(const Ridge &ridge, const Pattern &pattern, const Proof &proof) {
  const bool is_upright = ridge.direction.slope == 0;
  const Odds odds = odds_of(ridge, pattern, proof);
  // Removing lines takes only what is white across them, so it needs less proof.
  const bool are_scan_lines =
      is_upright && ridge.is_on_a_lattice && (proof.is_given || ridge.score >= kLeastScore);
  if (odds.of_stripes > 0 ||
      (proof.is_given && pattern.streaks.level > 0 && !may_be_lines(ridge) && !are_scan_lines)) {
    return odds.of_shadows > 0 ? Verdict::shadows : Verdict::streaks;
  }
  if (are_scan_lines || may_be_lines(ridge)) {
    return repeats(pattern) || ridge.is_on_a_lattice ? Verdict::lines_on_a_lattice : Verdict::lines;
  }
  return Verdict::scene;
}

}  // namespace gpuimg::vsnr
