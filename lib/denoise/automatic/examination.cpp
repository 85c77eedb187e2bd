#include "denoise/automatic/examination.hpp"

#include "denoise/automatic/banding.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr double kToldDegrees = 6;  // how far stripes may lie from the direction that the caller gave

Ridges::Wanted within(double most, double degrees) {
  return [=](double other) { return degrees_between(other, degrees) <= most; };
}

}  // namespace

void Examination::prepare(bool mends_columns, bool mends_rows) {
  samples_ = sample_lines(plane_);
  const Framing frame = find_frame(samples_);
  outcome_.mended_lines = mend_lines(plane_, samples_, frame, {mends_columns, mends_rows});
  if (outcome_.mended_lines > 0) {
    outcome_.treatments.push_back({Kind::mend});
  }
  plane_.hide_flat_areas(frame);
}

Ridge Examination::first_ridge(const Ridges &ridges) const {
  if (settings_.kind == Kind::lines && !settings_.along) {
    Ridge ridge = ridges.strongest([](double degrees) { return std::abs(std::remainder(degrees, 90)) < 1; });
    ridge.direction.slope = 0;
    return ridge;
  }
  if (!settings_.along) {
    return ridges.strongest([](double) { return true; });
  }
  const Ridge near = ridges.strongest(within(kToldDegrees, *settings_.along));
  if (near.score >= kLeastScore && settings_.kind != Kind::lines) {
    return near;
  }
  Ridge told = ridges.strongest(within(1, *settings_.along));
  told.direction = Direction::of_degrees(Direction::of_degrees(*settings_.along).degrees());
  return told;
}

bool Examination::may_multiply() const {
  return settings_.log.value_or(!plane_.levels.has_negative_samples());
}

// Adds the fit to the evidence, if it is needed.
Verdict Examination::weigh(const Ridge &ridge, Evidence &evidence, bool is_told) {
  // A background that shows stripes has light of its own.
  if (evidence.background == Background::striped && !plane_.levels.has_negative_samples()) {
    plane_.levels.dark = plane_.levels.of_sample(0);
  }
  if (settings_.kind == Kind::streaks || !judge_without_fit(evidence, is_told)) {
    add_fit(
        plane_, ridge,
        fit_streaks(plane_, ridge, settings_.log.value_or(may_multiply() && evidence.multiplies), is_told),
        evidence);
  }
  return judge(evidence, is_told);
}

std::optional<Treatment> Examination::choose(const Ridge &ridge, const Evidence &evidence, Verdict verdict) {
  const std::optional<Kind> told = settings_.kind;
  const bool are_lines = verdict == Verdict::lines || verdict == Verdict::lines_on_a_lattice;
  if (verdict == Verdict::scene) {
    return std::nullopt;
  }
  if (told ? told == Kind::lines : are_lines) {
    Treatment lines{.kind = Kind::lines,
                    .degrees = ridge.direction.degrees(),
                    .length = verdict == Verdict::lines_on_a_lattice ? 0.0 : kLongestPeriod};
    fit_lines(plane_, lines, settings_.log);
    return lines;
  }
  if (told ? told == Kind::shadows
           : (verdict == Verdict::shadows_or_streaks || verdict == Verdict::shadows_or_scene) &&
                 may_multiply()) {
    const ShadowFit fit = fit_shadows(plane_, ridge.direction, evidence.fit.width);
    if (told || are_shadows(evidence, fit.dark_share)) {
      return fit.shadows;
    }
  }
  return evidence.fit.level > 0 && verdict != Verdict::shadows_or_scene
             ? std::optional<Treatment>(evidence.fit)
             : std::nullopt;
}

// Stripes in another direction, or those that lines have left because they change along their length.
std::optional<Treatment> Examination::choose_further(const Ridges &ridges, const Treatment &first,
                                                     bool is_parallel) {
  const Ridge ridge = ridges.strongest([&](double degrees) {
    const double apart = degrees_between(degrees, first.degrees);
    return is_parallel ? apart <= kToldDegrees : apart > 2 * kOwnDegrees;
  });
  if (ridge.score < kSureScore) {
    return std::nullopt;
  }
  Evidence evidence = weigh_evidence(plane_, ridges, ridge);
  evidence.is_second = true;
  evidence.follows_lines = is_parallel;
  const Verdict verdict = weigh(ridge, evidence, false);
  return choose(ridge, evidence, verdict);
}

std::optional<Treatment> Examination::choose_ridge(const Ridges &ridges, const Ridge &ridge) {
  const bool is_told = settings_.kind || settings_.along;
  if (!is_told && ridge.score < kLeastExamined) {
    return std::nullopt;
  }
  Evidence evidence = weigh_evidence(plane_, ridges, ridge);
  const Verdict verdict = weigh(ridge, evidence, is_told);
  const bool is_banding = verdict == Verdict::shadows_or_streaks && ridge.direction.slope == 0 &&
                          evidence.persistence > kSurePersistence &&
                          banding_score(samples_.at(ridge.direction.turned)) >= kLeastScore;
  const std::optional<Treatment> chosen = choose(ridge, evidence, is_banding ? Verdict::lines : verdict);
  if (chosen) {
    outcome_.score = ridge.score;
    outcome_.degrees = ridge.direction.degrees();
  }
  return chosen;
}

// What repeats along both axes is a lattice, a screen or a camera's colour mosaic.
std::optional<Treatment> Examination::choose_banding(const Ridges &ridges) {
  const std::array scores = {banding_score(samples_[0]), banding_score(samples_[1])};
  const bool turned = scores[1] > scores[0];
  if (scores.at(turned) < kLeastScore || scores.at(!turned) >= kLeastScore ||
      ridges.peak_share(!turned) > kLeastLatticeShare) {
    return std::nullopt;
  }
  outcome_.score = scores.at(turned);
  outcome_.degrees = turned ? 90 : 0;
  return choose({.direction = {turned}}, {}, Verdict::lines);
}

Outcome Examination::choose_and_apply() {
  prepare(true, true);
  const Ridges ridges(plane_, 0, 90);
  const Ridge strongest = first_ridge(ridges);
  outcome_.score = strongest.score;
  outcome_.degrees = strongest.direction.degrees();
  std::optional<Treatment> first = choose_ridge(ridges, strongest);
  if (!first && !settings_.kind && !settings_.along) {
    first = choose_banding(ridges);
    // The scene's own pattern may be stronger than the stripes.
    first = first ? first : choose_ridge(ridges, ridges.strongest([&](double degrees) {
      return degrees_between(degrees, outcome_.degrees) > kOwnDegrees;
    }));
  }
  if (!first) {
    return outcome_;
  }
  // All that needs no lines removed is chosen before anything else is applied, as when nothing is applied.
  // Nothing more is taken from a lattice.
  const bool looks_further = !settings_.kind && (first->kind != Kind::lines || first->length > 0);
  std::array<std::optional<Treatment>, 2> rest = {first};
  if (first->kind == Kind::lines) {
    run(*first);
    rest[0].reset();
    if (looks_further) {
      const Ridges left(plane_);
      rest = {choose_further(left, *first, true),
              settings_.along ? std::nullopt : choose_further(left, *first, false)};
    }
  }
  if (looks_further && !settings_.along && !rest[1]) {
    rest[1] = choose_further(ridges, *first, false);
  }
  for (const std::optional<Treatment> &treatment : rest) {
    if (treatment) {
      run(*treatment);
    }
  }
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
  // The rules that tell stripes from a scene compare with the other axis.
  const bool is_judged = treatment.least_score >= kLeastScore;
  const Ridges ridges(plane_, treatment.degrees, is_judged ? 90 : most);
  Ridge ridge = ridges.strongest(within(most, treatment.degrees));
  const bool may_be_banding = treatment.kind == Kind::lines && treatment.length > 0 &&
                              treatment.along_z == 0 && ridge.score < treatment.least_score;
  const double banding =
      may_be_banding ? banding_score(samples_.at(Direction::of_degrees(treatment.degrees).turned)) : 0;
  ridge.score = std::max(ridge.score, banding);
  if (ridge.score > outcome_.score) {
    outcome_.score = ridge.score;
    outcome_.degrees = ridge.direction.degrees();
  }
  if (ridge.score < treatment.least_score) {
    return std::nullopt;
  }
  if (is_judged && !may_be_banding) {
    Evidence evidence = weigh_evidence(plane_, ridges, ridge);
    const Verdict verdict = weigh(ridge, evidence, false);
    if (verdict == Verdict::scene ||
        (verdict == Verdict::shadows_or_scene && treatment.kind != Kind::shadows)) {
      return std::nullopt;
    }
  }
  const double noticeable = 2 * ridge.precision * 180 / std::numbers::pi;
  if (most == kOwnDegrees && degrees_between(ridge.direction.degrees(), treatment.degrees) > noticeable) {
    treatment.degrees = ridge.direction.degrees();
  }
  ridge.direction = Direction::of_degrees(treatment.degrees);
  if (lacks_shape) {
    const StreakFit fitted = fit_streaks(plane_, ridge, treatment.log != 0, true);
    for (double Treatment::*field :
         {&Treatment::level, &Treatment::width, &Treatment::length, &Treatment::dark}) {
      treatment.*field = treatment.*field != 0 ? treatment.*field : fitted.*field;
    }
  } else if (treatment.kind == Kind::shadows) {
    treatment.length = fit_shadows(plane_, ridge.direction, 0).shadows.length;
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
