#include "denoise/automatic/examination.hpp"

#include "denoise/automatic/drawn_lines.hpp"
#include "denoise/automatic/faulty_lines.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr double kToldDegrees = 6;  // how far stripes may lie from the direction that the caller gave

}  // namespace

void Examination::prepare(bool mends_columns, bool mends_rows) {
  Axes axes = survey_lines(plane_);
  hide_drawn_lines(plane_, axes);
  outcome_.mended_lines = mend_lines(plane_, axes, {mends_columns, mends_rows});
  if (outcome_.mended_lines > 0) {
    outcome_.treatments.push_back({Kind::mend});
  }
  hide_constant_runs(plane_, axes);
  plane_.hide_flat_areas(frame_of(axes));
}

Ridge Examination::first_ridge(const std::vector<Ridge> &ridges) const {
  const bool are_lines = settings_.kind == Kind::lines;
  if (!settings_.along && !are_lines) {
    return strongest(ridges, 0, 90);
  }
  const double degrees =
      settings_.along.value_or(strongest(ridges, 90, 1).score > strongest(ridges, 0, 1).score ? 90 : 0);
  if (const Ridge near = strongest(ridges, degrees, kToldDegrees); near.score >= kLeastScore && !are_lines) {
    return near;
  }
  Ridge told = strongest(ridges, degrees, 1);
  told.direction = Direction::of_degrees(Direction::of_degrees(degrees).degrees());
  return told;
}

Verdict Examination::verdict_on(const Ridge &ridge, const Proof &proof, Pattern &pattern) {
  if (ridge.score < proof.score || (plane_.levels.has_only_marks && !proof.is_given)) {
    return Verdict::scene;
  }
  if (settings_.kind ? settings_.kind == Kind::lines : are_plain_lines(ridge)) {
    return ridge.is_on_a_lattice ? Verdict::lines_on_a_lattice : Verdict::lines;
  }
  pattern = measure_pattern(plane_, ridge, settings_.log, proof.is_given);
  if (settings_.kind) {
    return settings_.kind == Kind::shadows ? Verdict::shadows
           : pattern.streaks.level > 0     ? Verdict::streaks
                                           : Verdict::scene;
  }
  return judge(ridge, pattern, proof);
}

// The strongest ridge may be the scene's own, stripes may run in two directions, and lines may leave streaks
// behind. Only lines are removed before all is chosen, so an estimate chooses alike.
Outcome Examination::choose_and_apply() {
  constexpr int kMostRidges = 3;
  Proof proof = settings_.kind || settings_.along ? kGiven : kLikely;
  const bool mends = proof.is_given || !plane_.levels.has_only_marks;
  prepare(mends, mends);
  std::vector<Ridge> ridges = find_ridges(plane_, 0, 90);
  std::vector<Treatment> waiting;
  Ridge ridge = first_ridge(ridges);
  ridge.lines.have_faults = outcome_.mended_lines > 0;
  bool is_found = false;
  for (int round = 0; round < (settings_.kind ? 1 : kMostRidges); ++round) {
    Pattern pattern;
    Verdict verdict = verdict_on(ridge, proof, pattern);
    const double degrees = ridge.direction.degrees();
    Treatment lines{Kind::lines, degrees};
    if (verdict == Verdict::lines || verdict == Verdict::lines_on_a_lattice) {
      const Fringes fringes = fit_lines(plane_, lines, settings_.log);
      if (fringes != Fringes::none && !proof.is_given && !ridge.is_on_a_lattice) {
        verdict = fringes == Fringes::alone ? Verdict::scene : Verdict::lines_on_a_lattice;
      }
    }
    const bool are_lines = verdict == Verdict::lines || verdict == Verdict::lines_on_a_lattice;
    if (!proof.is_given && !are_lines && pattern.streaks.level > 0) {
      outcome_.sightings.push_back(
          {degrees, ridge.score, odds_of(ridge, pattern, proof), pattern.shadows, pattern.streaks});
    }
    if (round == 0 || (verdict != Verdict::scene && !is_found)) {
      outcome_.score = ridge.score;
      outcome_.degrees = degrees;
    }
    is_found = is_found || verdict != Verdict::scene;
    std::erase_if(ridges, [&](const Ridge &other) {
      return degrees_between(other.direction.degrees(), degrees) <= 2 * kOwnDegrees;
    });
    if (are_lines) {
      lines.length = verdict == Verdict::lines && !ridge.has_spots ? kLongestPeriod : 0;
      run(lines);
      if (settings_.kind || verdict == Verdict::lines_on_a_lattice) {
        break;
      }
      ridges.push_back(strongest(find_ridges(plane_, degrees, 0), degrees, kToldDegrees));
      ridges.back().lines = {};
      ridges.back().is_left_by_lines = true;
    } else if (verdict != Verdict::scene) {
      waiting.push_back(verdict == Verdict::shadows ? pattern.shadows : pattern.streaks);
    }
    proof = is_found || round > 0 ? kSure : kLikely;
    ridge = strongest(ridges, settings_.along.value_or(0), settings_.along ? kToldDegrees : 90);
    ridge.is_on_a_lattice = ridge.is_on_a_lattice && !is_found;  // long stripes make peaks too
  }
  std::ranges::for_each(waiting, [&](const Treatment &treatment) { run(treatment); });
  return outcome_;
}

// Fits what the treatment leaves to each plane. Empty if this plane does not have its stripes.
std::optional<Treatment> Examination::adapt(Treatment treatment) {
  const bool lacks_shape = treatment.kind == Kind::streaks &&
                           (treatment.level == 0 || treatment.width == 0 || treatment.length == 0);
  if (treatment.least_score == 0 && !lacks_shape) {
    return treatment;
  }
  const double most = treatment.kind == Kind::lines || treatment.least_score == 0 ? 1 : kOwnDegrees;
  // A lattice shows along the other axis.
  const bool is_judged = treatment.least_score >= kLeastScore;
  Ridge ridge =
      strongest(find_ridges(plane_, treatment.degrees, is_judged ? 90 : most), treatment.degrees, most);
  if (ridge.score > outcome_.score) {
    outcome_.score = ridge.score;
    outcome_.degrees = ridge.direction.degrees();
  }
  if (Pattern pattern; ridge.score < treatment.least_score ||
                       (is_judged && verdict_on(ridge, kLikely, pattern) == Verdict::scene)) {
    return std::nullopt;
  }
  const double noticeable = 2 * ridge.precision * 180 / std::numbers::pi;
  if (most == kOwnDegrees && degrees_between(ridge.direction.degrees(), treatment.degrees) > noticeable) {
    treatment.degrees = ridge.direction.degrees();
  }
  ridge.direction = Direction::of_degrees(treatment.degrees);
  if (lacks_shape) {
    const Treatment fitted = measure_pattern(plane_, ridge, treatment.log != 0, true).streaks;
    for (double Treatment::*field :
         {&Treatment::level, &Treatment::width, &Treatment::length, &Treatment::dark}) {
      treatment.*field = treatment.*field != 0 ? treatment.*field : fitted.*field;
    }
  } else if (treatment.kind == Kind::shadows) {
    treatment.length = measure_pattern(plane_, ridge, true, true).shadows.length;
  }
  treatment.least_score = 0;
  return treatment;
}

Outcome Examination::apply(const std::vector<Treatment> &treatments) {
  const auto mend = std::ranges::find(treatments, Kind::mend, &Treatment::kind);
  prepare(mend != treatments.end(), mend != treatments.end() && mend->along_z == 0);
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
