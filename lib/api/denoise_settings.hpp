#pragma once

#include "denoise/settings.hpp"

namespace gpuimg::vsnr {

// Checks a caller's options.
DenoiseSettings read_settings(const gpuimg_denoise_options &options);

}  // namespace gpuimg::vsnr
