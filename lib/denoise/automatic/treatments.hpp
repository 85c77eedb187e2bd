// The three treatments. Each fit sets the fields that its treatment leaves open.
#pragma once

#include "denoise/automatic/ridges.hpp"
#include "denoise/settings.hpp"
#include "runtime/context.hpp"

namespace gpuimg::vsnr {

// Sets `log` and `dark`, unless `log` is given.
void fit_lines(Plane &plane, Treatment &lines, std::optional<bool> log);
void remove_lines(Plane &plane, const Treatment &lines);

struct ShadowFit {
  Treatment shadows;
  double dark_share = 0;  // of the pattern's power
};

// `width` is their sigma across, or 0.
ShadowFit fit_shadows(Plane &plane, const Direction &direction, double width);
void remove_shadows(Plane &plane, const Treatment &shadows);

struct StreakFit : Treatment {  // the level is 0 if nothing runs along the ridge's direction
  double misfit = 1;            // the share of the covariance that the Gaussian does not explain
  // The steps across a streak add up to 0, and those across an edge or a slope do not. This is their mean
  // covariance, over the streaks' variance.
  double imbalance = 0;
  double skew = 0;   // of the curvature across; noise has none, and rods and joints have much
  double share = 0;  // of the variance of the steps across
};

// If the caller has said that there are streaks, the scene's round shapes are not considered.
StreakFit fit_streaks(Plane &plane, const Ridge &ridge, bool log, bool is_told);
// Returns the solver's steps.
int remove_streaks(Context &context, Plane &plane, const Treatment &streaks, const Grid &grid,
                   DenoiseJob job);

// The sample that a treatment on the logarithm takes for no light: `light_below` of the light below the dark
// level, unless that is far below all samples already.
inline double dark_sample(const Levels &levels, double light_below) {
  const double dark = std::min(levels.dark, levels.low - light_below * levels.light());
  return dark == levels.of_sample(0) ? 0 : levels.to_sample(dark);
}

// To as few digits as resolve a thousandth of the plane's range.
inline double rounded_sample(const Levels &levels, double sample) {
  const double steps = std::abs(sample) * levels.units.scale / levels.high * 1000;
  return steps < 1 ? 0 : to_digits(sample, static_cast<int>(std::log10(steps)) + 1);
}

}  // namespace gpuimg::vsnr
