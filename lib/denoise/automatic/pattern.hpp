#pragma once

#include <optional>

#include "denoise/automatic/ridges.hpp"
#include "denoise/treatment.hpp"

namespace gpuimg::vsnr {

// What runs along a ridge's direction. A dark background that does not show it is left out.
struct Pattern {
  Treatment streaks;  // their level is 0 if nothing does
  Treatment shadows;
  bool may_multiply = false;
  double misfit = 1;      // the share of its covariance that a Gaussian does not explain
  double imbalance = 0;   // the steps across a streak add up to 0, and those across an edge or a slope do not
  double share = 0;       // of the variance of the steps across
  double contrast = 0;    // its deviation over the light
  double prominence = 0;  // and over how much the scene changes along it
  double likeness = 0;    // how well its signs agree from one block to the next
  double calm = 0;        // the most that it can have of its power in the emptiest of 32 tiles
  double darkness = 0;    // the skew of what lasts: positive for dark lines
  bool is_all_there_is = false;  // the plane changes much across it, and hardly at all along it
  double repetition = 0;         // 1 if it repeats across, as a lattice or a fence does
  double kurtosis = 3;           // 1.5 for a wave, 3 for noise, and more for a few edges
};

// If the caller has said that there are stripes, the scene's round shapes are not considered.
Pattern measure_pattern(Plane &plane, const Ridge &ridge, std::optional<bool> log, bool is_told);

}  // namespace gpuimg::vsnr
