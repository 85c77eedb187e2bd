#include "denoise/blocks/overlap.hpp"

#include "denoise/automatic/treater.hpp"

namespace gpuimg::vsnr {
namespace {

// These were set by comparing blocks with the whole, on flat and on busy images, to within 0.5% of the range.
constexpr double kSpreadsOfReach = 4;
constexpr double kDiffusionLengthsOfReach = 2.4;
constexpr double kLeastReach = 16;
// Of its peak, for a sine Gabor, which has no power at the low frequencies that travel far.
constexpr double kPowerOfSine = 0.2;

double peak_power(const Filter &filter) {
  const bool is_sine = std::abs(std::remainder(filter.phase_degrees, 180)) == 90;
  return filter.level / filter.steepness() * (is_sine ? kPowerOfSine : 1);
}

double peak_power(Context &context, const Kernel &kernel) {
  const std::vector<double> power = context.cpu().power_spectrum(kernel.view(), fast_size(kernel.size[0]),
                                                                 fast_size(kernel.size[1]), kernel.size[2]);
  return *std::max_element(power.begin(), power.end());
}

}  // namespace

// A cut is felt as far as the pattern extends. Beyond that, each step spreads it as diffusion would, over
// about sqrt(beta P) pixels.
Point block_overlap(Context &context, const Model &model, const DenoiseSettings &settings,
                    const Point &size) {
  Point overlap = model.treater ? model.treater->overlap(size) : Point{};
  if (model.noise.is_empty()) {
    return overlap;
  }
  std::array<double, 3> extent{};
  double power = 0;
  if (const auto &kernel = model.noise.kernel) {
    std::transform(kernel->size.begin(), kernel->size.end(), extent.begin(),
                   [](int64_t side) { return 2 * static_cast<double>(side); });
    power = peak_power(context, *kernel);
  }
  for (const Filter &filter : model.noise.filters) {
    for (int a = 0; a < 3; ++a) {
      extent[a] = std::max(extent[a], kSpreadsOfReach * filter.spread()[a]);
    }
    power += peak_power(filter);
  }
  const double diffusion =
      std::sqrt(settings.relaxation * settings.iterations * settings.beta * model.weight * power);
  for (int a = 0; a < (settings.volume ? 3 : 2); ++a) {
    const double reach = static_cast<double>(overlap[a]) + kLeastReach +
                         std::hypot(extent[a], kDiffusionLengthsOfReach * diffusion / model.spacing[a]);
    overlap[a] = 2 * reach < static_cast<double>(size[a]) ? static_cast<int64_t>(reach) : size[a];
  }
  return overlap;
}

}  // namespace gpuimg::vsnr
