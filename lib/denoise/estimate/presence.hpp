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

// How the image's contrast at the stripes' scale is distributed. Even stripes make it about normal. A scene's
// lines are few and strong, with little between them.
struct Spread {
  double floor = 1;  // the variance by the weakest fifth, over what the stripes alone would give
  double tail = 1;   // the variance by the strongest tenth, over that by the weakest fifth
};

Spread measure_spread(const std::vector<Patch> &patches, const StripeFit &fit);

}  // namespace gpuimg::vsnr
