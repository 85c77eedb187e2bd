// Whether a ridge in the spectrum comes from stripes or from the scene.
#pragma once

#include "denoise/estimate/directions.hpp"
#include "denoise/estimate/treatment.hpp"

namespace gpuimg::vsnr {

// What speaks for stripes, beyond the least that they need.
enum class Proof { none, good_fit, even_spread };

struct Stripes {
  StripeFit fit;
  Treatment treatment;
  Emphasis emphasis = Emphasis::calm;  // with which they were fitted
  Proof proof = Proof::none;
};

// `is_first` says that no other stripes have been found in these patches.
std::optional<Stripes> examine(const Correlator &correlate, const std::vector<Patch> &patches,
                               const Ridge &ridge, bool is_first);

}  // namespace gpuimg::vsnr
