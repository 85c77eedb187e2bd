#pragma once

#include "denoise/settings.hpp"
#include "runtime/context.hpp"

namespace gpuimg::vsnr {

// P of a kernel, or of filters without the factor rms(u0). The context keeps the last few.
std::shared_ptr<const NoiseSpectrum> noise_spectrum(Context &context, const NoiseModel &noise,
                                                    const Grid &grid, const Spacing &spacing);

// Frees those that the context keeps.
void forget_noise_spectra(Context &context);

}  // namespace gpuimg::vsnr
