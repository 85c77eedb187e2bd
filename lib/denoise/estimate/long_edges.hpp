// A frame or a horizon correlates along its length as a stripe does. But beyond a stripe the image returns to
// its level, and beyond an edge it does not. Noise is independent of the scene, so it is still there when the
// edges are hidden.
#pragma once

#include "denoise/estimate/patches.hpp"

namespace gpuimg::vsnr {

// With no weight at the few highest steps that run along `direction`, in a frame outside them, or on
// the outermost lines.
std::vector<Patch> without_long_edges(std::vector<Patch> patches, const Direction &direction);

}  // namespace gpuimg::vsnr
