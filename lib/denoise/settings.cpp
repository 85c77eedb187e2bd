#include "denoise/settings.hpp"

namespace gpuimg::vsnr {

double checked_positive(double value, std::string_view name) {
  check_argument(std::isfinite(value) && value > 0, name, " is ", value, "; it must be positive and finite");
  return value;
}

void check_settings(const DenoiseSettings &settings) {
  check_argument(settings.iterations >= 1, "iterations is ", settings.iterations, "; it must be at least 1");
  check_argument(std::isfinite(settings.tolerance) && settings.tolerance >= 0, "the tolerance is ",
                 settings.tolerance, "; it must be finite and not negative");
  checked_positive(settings.beta, "beta");
  check_argument(settings.relaxation > 0 && settings.relaxation < 2, "the relaxation is ",
                 settings.relaxation, "; the solver converges only between 0 and 2");
  if (const auto &range = settings.range) {
    check_argument(std::isfinite(range->max - range->min) && range->min <= range->max, "the range is ",
                   range->min, " to ", range->max, "; it must be finite, with the minimum first");
  }
  if (settings.rms) {
    checked_positive(*settings.rms, "rms");
  }
  if (settings.spacing) {
    for (const double size : *settings.spacing) {
      checked_positive(size, "a voxel's spacing");
    }
  }
  if (settings.noise_sample) {
    check_argument(settings.noise_sample->channels == 1, "the noise sample must have one channel, not ",
                   settings.noise_sample->channels);
  }
  check_argument(settings.is_automatic() || !(settings.kind || settings.along),
                 "the kind and direction of stripes are for a call that describes no noise");
  check_argument(settings.kind != Kind::lines || std::remainder(settings.along.value_or(0), 90) == 0,
                 "lines run along x, y or z; for stripes that lean, choose streaks or shadows");
  for (const Treatment &treatment : settings.treatments) {
    check_argument(
        (treatment.along_z != 0) == settings.along_z && (!settings.along_z || settings.noise.is_empty()),
        "treatments along z cannot be mixed with other filters; make two calls");
  }
  check_argument(settings.noise_sink == nullptr || settings.noise_sink != settings.preview_sink,
                 "the noise and the preview have the same writer; give each its own");
}

}  // namespace gpuimg::vsnr
