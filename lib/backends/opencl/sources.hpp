#pragma once

#include <string_view>

namespace gpuimg::opencl {

// The prelude and kernels/common, which the build embeds.
extern const std::string_view kCannySource;
extern const std::string_view kDenoiseSource;

}  // namespace gpuimg::opencl
