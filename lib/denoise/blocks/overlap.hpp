#pragma once

#include "denoise/model.hpp"

namespace gpuimg::vsnr {

// The pixels that a block needs on each side to come out as the whole does, which has the given size.
// An axis that must not be cut gets its whole size.
Point block_overlap(Context &context, const Model &model, const DenoiseSettings &settings, const Point &size);

}  // namespace gpuimg::vsnr
