// Finds the stripes in an input, and the filters that remove them.
#pragma once

#include "denoise/model.hpp"

namespace gpuimg::vsnr {

// The model's best P is about the noise's power spectrum times this, over the image's roughness.
constexpr double kPowerTimesRoughness = 0.15;

// Stripes are looked for on the scales that are given; each maps the range to [0, 1].
struct StripeSearch {
  std::optional<Scale> linear;
  std::optional<Scale> log;
  Grid grid;
};

struct StripeEstimate {
  bool log = false;
  std::vector<Filter> unweighted;  // their levels are for an rms of 1

  // With their levels times `factor`, rounded so that a few digits give them exactly.
  [[nodiscard]] std::vector<Filter> filters(double factor) const;
};

StripeEstimate estimate_stripes(Context &context, const Stack &input, const StripeSearch &search,
                                Progress &progress);

// The mean change from pixel to pixel in the direction where it is least, which is that of any stripes.
double estimate_roughness(Context &context, const Stack &input, const Scale &scale);

}  // namespace gpuimg::vsnr
