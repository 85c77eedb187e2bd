// A detector's banding is faint, or has sharp edges, or repeats after a few whole lines. A wave that is none
// of these has come through the optics.
#include "denoise/automatic/fringes.hpp"

#include "denoise/automatic/step_spectrum.hpp"
#include "denoise/automatic/treatments.hpp"

namespace gpuimg::vsnr {

Fringes find_fringes(HostDevice &cpu, std::vector<double> steps, double range) {
  constexpr double kFaint = 0.03;         // a wave's deviation, over the range
  constexpr double kMostOvertones = 1.5;  // their power in the steps, over the wave's
  constexpr double kLeastErrors = 0.1;    // the lines' deviation, over the wave's
  std::ranges::replace_if(
      steps, [](double step) { return std::isnan(step); }, 0);
  const std::vector<double> spectrum = cpu.sine_transform(steps);
  const std::vector<double> power = tapered_power(spectrum);
  const int64_t size = std::ssize(power);
  double wave = 0;
  double deviation = 0;
  double waves = 0;
  for (const auto &[first, end] : peaks_in(power, kLongestPeriod)) {
    double own = 0;
    for (int64_t k = first; k < end; ++k) {
      own += spectrum[k] * spectrum[k];
    }
    waves += own;
    const double height = std::sqrt(own / white_power((first + end) / 2, size) / static_cast<double>(size));
    // No optics resolve a period of two lines.
    if (height > 2 * deviation && end < size) {
      wave = own;
      deviation = height;
    }
  }
  const double errors = std::sqrt(white_level(power) / kMedianSquare);
  if (deviation < std::max(kFaint * range, 1.25 * errors) || waves > (1 + kMostOvertones) * wave) {
    return Fringes::none;
  }
  // A pattern of more than four lines is hardly ever one pure wave.
  for (int64_t period = 2; period <= (waves > 1.1 * wave ? 8 : 4); ++period) {
    if (repeated_power(steps, period) > 0.7 * waves) {
      return Fringes::none;
    }
  }
  return errors > kLeastErrors * deviation ? Fringes::under_lines : Fringes::alone;
}

}  // namespace gpuimg::vsnr
