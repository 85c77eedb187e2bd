#include "denoise/automatic/verdict.hpp"

#include "denoise/automatic/evidence.hpp"
#include "denoise/automatic/treatments.hpp"

namespace gpuimg::vsnr {
namespace {

// Whether the profile is much like itself further on, as that of a fence or a lattice is.
bool repeats(const std::vector<float> &profile, double least_shift) {
  const auto likeness = [&](int64_t shift) {
    return std::transform_reduce(profile.begin() + shift, profile.end(), profile.begin(), 0.0F);
  };
  const float most = 0.55F * likeness(0);
  for (int64_t shift = std::llround(least_shift); shift < std::ssize(profile) / 3; ++shift) {
    if (likeness(shift) > most) {
      return true;
    }
  }
  return false;
}

// Log odds by which real images differ from the network's examples. Their clear ridges are stripes more
// often, and their faint ones less.
double prior_of(const Ridge &ridge, Kind kind, const Answers &answers, const Sight &sight) {
  const double plain = std::min(0.25 * (ridge.score - 8.5), 1.4);
  if (kind == Kind::lines) {
    return plain;
  }
  // A scene's own lines keep to the axes. Trunks, grass, ripples and a sinogram's traces are short; a broad
  // ridge's score is lowered for that already.
  const bool is_oblique = std::abs(ridge.direction.slope) >= 0.1;
  const bool may_be_natural = !ridge.is_broad && std::exp(answers.length) < (is_oblique ? 15.0F : 30.0F);
  const bool is_a_fence = repeats(sight.profile, 2 + 2 * std::exp(std::min(answers.width, 9.0F)));
  // Boards and poles pass for shadows more than for streaks.
  return plain * (is_oblique ? 1.6 : 1) - (may_be_natural ? 2 : 0) - (is_a_fence ? 4 : 0) -
         (kind == Kind::shadows ? 0.8 : 0);
}

void set_shapes(Verdict &verdict, const Answers &answers, Levels levels, double unit, double step) {
  const auto size = [](float logarithm, double times) {
    return to_digits(std::exp(std::clamp(logarithm, -12.0F, 20.0F)) * times, 2);
  };
  Treatment &streaks = verdict.streaks;
  streaks.level = streaks.log != 0 ? size(answers.log_level, step)
                                   : size(answers.level, step * levels.light() / levels.units.scale);
  streaks.width = size(answers.width, unit);
  streaks.length = size(answers.length, unit);
  const bool is_lit = answers.has_lit_background > 0 && !levels.has_negative_samples();
  if (is_lit) {
    levels.dark = levels.of_sample(0);
  }
  streaks.dark = streaks.log != 0 ? dark_of_logarithm(levels) : 0;
  verdict.shadows.width = streaks.width;
  verdict.shadows.length = answers.is_lit_from_below > 0 ? 1 : 0;
  verdict.shadows.dark = is_lit ? 0 : dark_of_shadows(levels);
}

}  // namespace

Verdict judge(Plane &plane, const Ridge &ridge, std::optional<Kind> kind, std::optional<bool> log) {
  constexpr int64_t kLeastSide = 16;
  Verdict verdict{.score = ridge.score,
                  .of_shadows = kind == Kind::shadows ? HUGE_VAL : -HUGE_VAL,
                  .are_lines = kind == Kind::lines};
  verdict.lines.degrees = verdict.shadows.degrees = verdict.streaks.degrees = ridge.direction.degrees();
  if (std::min(plane.width(false), plane.height(false)) < kLeastSide) {
    return verdict;
  }
  const Evidence evidence = evidence_for(plane, ridge);
  const Answers answers = ask_network(plane.workers, evidence);
  const auto &[best, good] = std::tie(answers.is_best, answers.does_good);
  const bool may_multiply = log.value_or(!plane.levels.is_signed());
  if (!kind) {
    verdict.of_shadows = may_multiply ? best.shadows - best.streaks : -HUGE_VAL;
    // A close call goes to the treatment that is surer to do good.
    const auto merit = [](float is_best, float does_good) { return std::exp(is_best + 0.4 * does_good); };
    const double other =
        verdict.of_shadows > 0 ? merit(best.shadows, good.shadows) : merit(best.streaks, good.streaks);
    verdict.are_lines = ridge.direction.slope == 0 &&
                        merit(best.banding, good.banding) + merit(best.lines, good.lines) > other;
  }
  // What repeats may be a lattice. When in doubt, only odd and even lines are matched: no optics resolve
  // those.
  const bool has_banding = best.banding - best.lines > 1.5;
  verdict.lines.length = has_banding ? kLongestPeriod : best.banding > best.lines - 1 ? 2 : 0;
  const double odds = verdict.are_lines        ? (has_banding ? good.banding : good.lines)
                      : verdict.of_shadows > 0 ? good.shadows
                                               : good.streaks;
  verdict.of_stripes = odds + prior_of(ridge, verdict.treatment().kind, answers, evidence.sights[1]);
  verdict.streaks.log = log.value_or(may_multiply && answers.multiplies > 0.4) ? 1 : 0;
  set_shapes(verdict, answers, plane.levels, static_cast<double>(unit_of(ridge)), evidence.sights[1].step);
  return verdict;
}

}  // namespace gpuimg::vsnr
