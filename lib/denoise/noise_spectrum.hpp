#pragma once

#include "denoise/settings.hpp"
#include "runtime/context.hpp"

namespace gpuimg::vsnr {

// P of a kernel, or of filters without the factor rms(u0). The context keeps the last few.
std::shared_ptr<const NoiseSpectrum> noise_spectrum(Context &context, const NoiseModel &noise,
                                                    const Grid &grid, const Spacing &spacing);

// A Gaussian's sigmas and angle, as a Gabor filter's.
struct StreakShape {
  double width = 0;
  double length = 0;
  double degrees = 0;

  bool operator==(const StreakShape &) const = default;
};

// P for streaks whose own power spectrum has a peak of 1. Their fine part counts most, which spares the
// scene's broad contrast.
std::shared_ptr<const NoiseSpectrum> streak_spectrum(Context &context, const StreakShape &shape,
                                                     const Grid &grid);

// Frees those that the context keeps.
void forget_noise_spectra(Context &context);

}  // namespace gpuimg::vsnr
