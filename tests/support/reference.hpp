// The operations as docs/internals/canny.md and docs/internals/solver.md state them, written for clarity and
// sharing no code with the library.
#pragma once

#include "support/test_image.hpp"

namespace reference {

// `mask` stands for the options' mask. They must have thresholds.
testing::TestImage canny(const testing::TestImage &in, const gpuimg_canny_options &options,
                         const testing::TestImage *mask = nullptr);

// The result is in doubles. `psi` stands for the options' kernel, and may be null.
testing::TestImage denoise(const testing::TestImage &in, const gpuimg_denoise_options &options,
                           const testing::TestImage *psi);

}  // namespace reference
