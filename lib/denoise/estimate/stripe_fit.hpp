#pragma once

#include "denoise/estimate/correlation.hpp"

namespace gpuimg::vsnr {

// White noise convolved with a Gaussian of these standard deviations, in pixels.
struct StripeShape {
  double width = 1;
  double length = 1;
  double variance = 0;  // of the noise itself

  [[nodiscard]] double elongation() const { return length / width; }
};

struct StripeFit {
  Direction direction;
  std::vector<StripeShape> shapes;  // none, one or two; the most elongated first
  // The share of the correlation's squares that they account for, the image's own blobs aside.
  double explained = 0;
};

// A length beyond this cannot be told from an endless one.
constexpr double kLongestMeasurable = 4096;

// By least squares. A shape that is too round for a stripe is the image's, and is left out. It refines the
// correlation's direction. A second shape must explain the share `worth_second` of what the first has left.
StripeFit fit_stripes(const Correlation &correlation, double worth_second);

// The factor on the fit's variances that suits another correlation best.
double strength_in(const Correlation &correlation, const StripeFit &fit);

// Of these stripes, between pixels that lie so far apart across and along the direction's axis.
double covariance(const StripeFit &fit, int64_t across, int64_t along);

// The variance of the difference across these stripes.
double gradient_variance(const StripeFit &fit);

}  // namespace gpuimg::vsnr
