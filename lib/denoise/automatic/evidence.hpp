#pragma once

#include "denoise/automatic/treatments.hpp"

namespace gpuimg::vsnr {

// A dark one, if there is one, and whether it shows the pattern.
enum class Background { none, plain, striped };

// What is measured of the pattern that made a ridge. A dark background that does not show it is left out.
struct Evidence {
  double score = 0;
  double degrees = 0;
  int64_t scale = 1;          // pixels of the bins in which it shows best
  double score_across = 0;    // of the strongest pattern near the other axis
  double lattice = 0;         // the share of sharp peaks in the spectrum, across the pattern
  double lattice_across = 0;  // and across the other axis
  // The likeness of distant parts of a stripe over that of neighbouring ones: 1 if it does not change.
  double persistence = 0;  // half of the plane apart
  double steadiness = 0;   // about 100 pixels apart
  double smoothness = 0;   // the likeness of neighbouring steps: -0.5 if each line errs by itself
  double sparsity = 1e3;   // the kurtosis of the pattern's strength; a few edges make it large
  double calm = 0;         // the contrast of the calmest of 32 tiles over the pattern's
  double coverage = 0;     // the likeness along the pattern that three quarters of the tiles reach
  double contrast = 0;     // of the pattern, on the logarithm
  Background background = Background::none;
  bool multiplies = false;     // it is stronger where the plane is brighter
  bool is_second = false;      // other stripes were found first
  bool follows_lines = false;  // in the same direction
  StreakFit fit;               // only if the verdict needs it
};

// All but the fit.
Evidence weigh_evidence(Plane &plane, const Ridges &ridges, const Ridge &ridge);
void add_fit(Plane &plane, const Ridge &ridge, const StreakFit &fit, Evidence &evidence);

}  // namespace gpuimg::vsnr
