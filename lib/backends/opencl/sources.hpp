#pragma once

#include <string_view>

namespace gpuimg::opencl {

// Files of kernels/, each set after the prelude, which the build embeds.
extern const std::string_view kCannySource;
extern const std::string_view kRealCannySource;
extern const std::string_view kDenoiseSource;
extern const std::string_view kStripesSource;
extern const std::string_view kOcrSource;
extern const std::string_view kFusedDenoiseSource;
extern const std::string_view kComplexFftSource;

}  // namespace gpuimg::opencl
