#include "denoise/estimate/treatment.hpp"

#include <numbers>

namespace gpuimg::vsnr {
namespace {

constexpr double kLeastRoughness = 1e-3;
// The best on average for photos with added stripes.
constexpr Treatment kForEvenStripes{0.042, 0.86, 1, 0.5};

double rounded(double value, double decimals) {
  const double power = std::pow(10, std::abs(decimals));
  return (decimals >= 0 ? std::round(value * power) / power : std::round(value / power) * power) + 0.0;
}

Filter sine_companion(const Filter &filter, const Treatment &treatment) {
  constexpr double kNarrowest = 0.6;
  constexpr double kWidening = 1.2;  // puts its peak where the stripes' gradient has its own
  constexpr double kSlowWave = 0.3;  // so that it is the Gaussian's derivative
  return {.level = filter.level * treatment.sine_level,
          .sigma_x = to_three_digits(kWidening * std::max(filter.sigma_x, kNarrowest)),
          .sigma_y = to_three_digits(filter.sigma_y * treatment.sine_length),
          .degrees = filter.degrees,
          .frequency = kSlowWave,
          .phase_degrees = 90};
}

// An image whose own edges run with the stripes, as a wall's do, loses more to the same filter.
double caution_for_grain(const std::vector<Patch> &patches, const StripeFit &fit) {
  constexpr double kUsualGrain = 1.1;
  constexpr double kExponent = 2.5;
  constexpr double kMostCaution = 8;
  const double length = fit.shapes.back().length;
  const double lag = std::clamp(std::floor(length / 3), 1.0, 24.0);
  const double across = roughness_across(patches, fit.direction, static_cast<int64_t>(lag));
  // The stripes change a little over that lag too. This is the square of what they alone would give.
  const double own =
      2 / std::numbers::pi * gradient_variance(fit) * -std::expm1(-std::pow(lag / length / 2, 2));
  const double grain = std::sqrt(std::max(across * across - own, 0.0)) /
                       std::max(roughness_along(patches, fit.direction), kLeastRoughness);
  return std::clamp(std::pow(grain / kUsualGrain, kExponent), 1.0, kMostCaution);
}

// What a filter takes from the image is its broad shading. Where the roughness is mostly that of single
// pixels, there is less of it to lose.
double relative_shading(const std::vector<Patch> &patches, const Direction &direction) {
  constexpr int64_t kBroad = 20;
  constexpr double kUsualGrowth = 5.5;
  const double growth = roughness_along(patches, direction, kBroad) /
                        std::max(roughness_along(patches, direction), kLeastRoughness);
  return growth > 0 ? std::clamp(growth / kUsualGrowth, 0.25, 2.5) : 1;
}

// Its P is the noise's power spectrum over the image's roughness, which makes the model a likelihood.
Filter filter_for(const std::vector<Patch> &patches, Direction direction, const StripeShape &shape,
                  double depth, const Grid &grid) {
  const int along = direction.transposed ? 0 : 1;
  const auto seen = static_cast<double>(patches[0].place.size[along]);
  const auto extent = static_cast<double>(grid.axes[along].period);
  const bool is_upright =
      std::abs(direction.slope) * std::min(seen, 2 * shape.length) < 0.5 * std::max(shape.width, 1.0);
  direction.slope = is_upright ? 0 : direction.slope;
  Filter filter{.kind = depth > 0 ? FilterKind::gabor3 : FilterKind::gabor,
                // Any thinner, a leaning pattern would fall between the pixels.
                .sigma_x = to_three_digits(std::max(shape.width, is_upright ? 0 : 0.4)),
                .sigma_y = to_three_digits(
                    is_upright && shape.length > 2 * seen ? 10 * extent : std::min(shape.length, extent)),
                .degrees = rounded(direction.degrees(), 3),
                .sigma_z = to_three_digits(depth)};
  const auto pixels = [](double sigma, double most) {
    return std::clamp(2 * std::sqrt(std::numbers::pi) * sigma, 1.0, most);
  };
  const double peak = shape.variance * pixels(filter.sigma_x, extent) * pixels(filter.sigma_y, extent) *
                      pixels(depth, static_cast<double>(grid.axes[2].period));
  const double roughness = std::max(roughness_along(patches, direction), kLeastRoughness);
  filter.level = peak / roughness * filter.steepness();
  return filter;
}

}  // namespace

double to_three_digits(double value) {
  return value > 0 ? rounded(value, 2 - std::floor(std::log10(value))) : 0;
}

// The exponents are fitted to photos and micrographs with added stripes. The sine Gabor can do more of the
// work the longer the stripes are, and the more of the gradient is theirs.
Treatment treatment_of_even(const std::vector<Patch> &patches, const StripeFit &fit,
                            const Correlation &calm) {
  constexpr double kUsualLength = 56;
  constexpr double kLongest = 300;
  constexpr double kUsualShare = 0.64;
  const double length = std::min(fit.shapes[0].length, kLongest) / kUsualLength;
  const double share = std::min(gradient_variance(fit) / calm.variance, 1.0) / kUsualShare;
  const double grain = caution_for_grain(patches, fit);
  const double shading = relative_shading(patches, fit.direction);
  Treatment treatment = kForEvenStripes;
  treatment.plain_level *= std::pow(shading, -1.7) * std::pow(grain * length, -0.4);
  treatment.sine_level *= std::pow(shading, -0.8) * std::pow(length, 0.45) * share / grain;
  return treatment;
}

void add_filters(const std::vector<Patch> &patches, const StripeFit &fit, const Treatment &treatment,
                 double depth, const Grid &grid, std::vector<Filter> &filters) {
  for (const StripeShape &shape : fit.shapes) {
    Filter filter = filter_for(patches, fit.direction, shape, depth, grid);
    if (filter.kind == FilterKind::gabor3) {  // which has no cosine term
      filter.level *= treatment.plain_level;
      filters.push_back(filter);
      continue;
    }
    const Filter sine = sine_companion(filter, treatment);
    filter.level *= treatment.plain_level * treatment.plain_length;
    filter.sigma_y = to_three_digits(filter.sigma_y * treatment.plain_length);
    filters.insert(filters.end(), {filter, sine});
  }
}

}  // namespace gpuimg::vsnr
