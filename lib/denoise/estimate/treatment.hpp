// From stripes that were found to the filters that remove them.
#pragma once

#include "denoise/estimate/stripe_fit.hpp"
#include "denoise/model.hpp"

namespace gpuimg::vsnr {

// The image's own broad features look like the broad part of stripes. So a plain Gabor, which reaches down to
// frequency 0, gets only a small level, and most of the work goes to a sine Gabor, which has no broad part.
// The levels are shares of the noise's power over the image's roughness.
struct Treatment {
  double plain_level;
  double sine_level;
  double sine_length;       // over that of the stripes
  double plain_length = 1;  // likewise; the level goes with it
};

// Curtains and faulty lines start and stop, and are far above their mean strength where they are.
constexpr Treatment kForCurtains{0.1, 5, 0.5};
constexpr Treatment kForFewLines{0.1, 9, 0.25};

Treatment treatment_of_even(const std::vector<Patch> &patches, const StripeFit &fit, const Correlation &calm);

// `depth` is the stripes' sigma through the slices; 0 if each slice has its own.
void add_filters(const std::vector<Patch> &patches, const StripeFit &fit, const Treatment &treatment,
                 double depth, const Grid &grid, std::vector<Filter> &filters);

double to_three_digits(double value);

}  // namespace gpuimg::vsnr
