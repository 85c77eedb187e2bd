// Noise adds to every part of an image, so no part can be smoother than the noise alone. A few strong edges
// can give the same correlation as stripes, but leave most of the image too smooth.
#pragma once

#include "denoise/estimate/stripe_fit.hpp"

namespace gpuimg::vsnr {

// The variance that an image typically has at the scale of some stripes, over what they alone would give it.
// Stripes that are really there give about 1 or more.
struct Presence {
  double overall = 1;
  double least = 1;  // in any ninth of the patches
};

// At the scale of `shape`, which is one of the fit's.
Presence measure_presence(const std::vector<Patch> &patches, const StripeFit &fit, const StripeShape &shape);

}  // namespace gpuimg::vsnr
