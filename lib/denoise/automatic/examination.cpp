#include "denoise/automatic/examination.hpp"

#include <utility>

#include "denoise/automatic/drawn_lines.hpp"
#include "denoise/automatic/faulty_lines.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr double kToldDegrees = 6;  // how far stripes may lie from the direction that the caller gave

}  // namespace

Outcome prepare(Plane &plane, bool mends_columns, bool mends_rows) {
  Axes axes = survey_lines(plane);
  Outcome outcome{.has_drawn_lines = hide_drawn_lines(plane, axes)};
  outcome.mended_lines = mend_lines(plane, axes, {mends_columns, mends_rows});
  if (outcome.mended_lines > 0) {
    outcome.treatments.push_back({Kind::mend});
  }
  hide_constant_runs(plane, axes);
  plane.hide_flat_areas(frame_of(axes));
  return outcome;
}

Ridge Examination::first_ridge(const std::vector<Ridge> &ridges) const {
  const bool are_lines = settings_.kind == Kind::lines;
  if (!settings_.along && !are_lines) {
    return strongest(ridges, 0, 90);
  }
  const double degrees =
      settings_.along.value_or(strongest(ridges, 90, 1).score > strongest(ridges, 0, 1).score ? 90 : 0);
  if (const Ridge near = strongest(ridges, degrees, kToldDegrees); near.score >= kClearScore && !are_lines) {
    return near;
  }
  Ridge told = strongest(ridges, degrees, 1);
  told.direction = Direction::of_degrees(Direction::of_degrees(degrees).degrees());
  return told;
}

// The strongest ridge may be the scene's own, stripes may run in two directions, and lines may leave streaks
// behind. Only lines are removed before all is chosen, so an estimate chooses alike.
Outcome Examination::choose_and_apply() {
  constexpr int kMostRidges = 3;
  const bool is_told = settings_.kind || settings_.along;
  const bool is_print = plane_.levels.has_only_marks && !is_told;
  outcome_ = prepare(plane_, !is_print, !is_print);
  std::vector<Ridge> ridges = find_ridges(plane_, 0, 90);
  Ridge ridge = first_ridge(ridges);
  outcome_.score = ridge.score;
  outcome_.degrees = ridge.direction.degrees();
  for (int round = 0; round < (settings_.kind ? 1 : kMostRidges) && !is_print; ++round) {
    const bool is_given = is_told && round == 0;
    if (!is_given && ridge.score < (is_found_ ? kClearScore : kLeastScore)) {
      outcome_.verdicts.push_back(
          {.score = ridge.score, .streaks = {Kind::streaks, ridge.direction.degrees()}});
      break;
    }
    consider(ridge, is_given, ridges);
    ridge = strongest(ridges, settings_.along.value_or(0), settings_.along ? kToldDegrees : 90);
  }
  std::ranges::for_each(waiting_, [&](const Treatment &treatment) { run(treatment); });
  return outcome_;
}

// Removes lines at once, and leaves other stripes waiting. `ridges` are those that may still be considered.
void Examination::consider(const Ridge &ridge, bool is_given, std::vector<Ridge> &ridges) {
  constexpr double kLogOddsOfMore = 1.5;  // once stripes are found, a mistake costs more than a find gains
  constexpr double kLogOddsOfFaults = 1;  // a detector with several faulty lines has fainter ones too
  Verdict verdict = judge(plane_, ridge, settings_.kind, settings_.log);
  verdict.of_stripes += is_found_ ? -kLogOddsOfMore : outcome_.mended_lines >= 3 ? kLogOddsOfFaults : 0;
  if (!is_given && !verdict.are_lines) {
    outcome_.verdicts.push_back(verdict);
  }
  const double degrees = ridge.direction.degrees();
  const bool are_stripes = is_given || verdict.of_stripes > 0;
  erase_near(ridges, degrees, are_stripes ? 2 * kOwnDegrees : kToldDegrees);
  const auto is_the_same = [&](const Treatment &one) {
    return one.kind == Kind::lines && one.degrees == degrees;
  };
  if (!are_stripes || (verdict.are_lines && std::ranges::any_of(outcome_.treatments, is_the_same))) {
    return;
  }
  if (!std::exchange(is_found_, true)) {
    outcome_.score = ridge.score;
    outcome_.degrees = degrees;
  }
  if (!verdict.are_lines) {
    waiting_.push_back(verdict.treatment());
    return;
  }
  fit_lines(plane_, verdict.lines, settings_.log);
  run(verdict.lines);
  // Lines nearly always leave a faint ridge.
  const Ridge left =
      settings_.kind ? Ridge() : strongest(find_ridges(plane_, degrees, 0), degrees, kToldDegrees);
  ridges.push_back(left.score >= 2 * kClearScore ? left : Ridge());
}

// Fits what the treatment leaves to each plane. Empty if this plane does not have its stripes.
std::optional<Treatment> Examination::adapt(Treatment treatment) {
  const bool is_asked = treatment.least_odds > 0;
  const bool lacks_shape = treatment.kind == Kind::streaks &&
                           (treatment.level == 0 || treatment.width == 0 || treatment.length == 0);
  if (!is_asked && !lacks_shape) {
    return treatment;
  }
  const double most = is_asked && treatment.kind != Kind::lines ? kOwnDegrees : 1;
  Ridge ridge = strongest(find_ridges(plane_, treatment.degrees, most), treatment.degrees, most);
  if (ridge.score > outcome_.score) {
    outcome_.score = ridge.score;
    outcome_.degrees = ridge.direction.degrees();
  }
  if (is_asked && ridge.score < kLeastScore) {
    return std::nullopt;
  }
  const double noticeable = 2 * ridge.precision * 180 / std::numbers::pi;
  if (most == kOwnDegrees && degrees_between(ridge.direction.degrees(), treatment.degrees) > noticeable) {
    treatment.degrees = ridge.direction.degrees();
  }
  // Asking the network would double the time that a slice takes for its lines.
  const bool is_plain = treatment.least_odds < 1 && ridge.score >= kClearScore;
  const double least_odds = std::exchange(treatment.least_odds, 0);
  if (is_plain && !lacks_shape && treatment.kind != Kind::shadows) {
    return treatment;
  }
  ridge.direction = Direction::of_degrees(treatment.degrees);
  const Verdict own = judge(plane_, ridge, treatment.kind, treatment.log != 0);
  if (is_asked && !is_plain && own.of_stripes < std::log(least_odds)) {
    return std::nullopt;
  }
  for (double Treatment::*field :
       {&Treatment::level, &Treatment::width, &Treatment::length, &Treatment::dark}) {
    treatment.*field = lacks_shape && treatment.*field == 0 ? own.streaks.*field : treatment.*field;
  }
  treatment.length = treatment.kind == Kind::shadows ? own.shadows.length : treatment.length;
  return treatment;
}

Outcome Examination::apply(const std::vector<Treatment> &treatments) {
  const auto mending = std::ranges::find(treatments, Kind::mend, &Treatment::kind);
  outcome_ =
      prepare(plane_, mending != treatments.end(), mending != treatments.end() && mending->along_z == 0);
  for (const Treatment &treatment : treatments) {
    if (const auto adapted = treatment.kind != Kind::mend ? adapt(treatment) : std::nullopt) {
      run(*adapted);
    }
  }
  return outcome_;
}

void Examination::run(const Treatment &treatment) {
  if (treatment.kind == Kind::lines) {
    remove_lines(plane_, treatment);
  } else if (job_ != nullptr && treatment.kind == Kind::shadows) {
    remove_shadows(plane_, treatment);
  } else if (job_ != nullptr) {
    outcome_.steps = std::max(outcome_.steps, remove_streaks(context_, plane_, treatment, grid_, *job_));
  }
  outcome_.treatments.push_back(treatment);
}

}  // namespace gpuimg::vsnr
