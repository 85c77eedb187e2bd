#include "denoise/estimate/estimate.hpp"

#include <numbers>

#include "denoise/estimate/directions.hpp"
#include "denoise/estimate/stripe_fit.hpp"

namespace gpuimg::vsnr {
namespace {

double rounded(double value, double decimals) {
  const double power = std::pow(10, std::abs(decimals));
  return (decimals >= 0 ? std::round(value * power) / power : std::round(value / power) * power) + 0.0;
}

double to_three_digits(double value) {
  return value > 0 ? rounded(value, 2 - std::floor(std::log10(value))) : 0;
}

constexpr double kLeastRoughness = 1e-3;
// The lags beyond this add little to a comparison of strengths.
constexpr int64_t kShortLag = 40;

// The image's own broad features look like the broad part of stripes. So a plain Gabor, which reaches down to
// frequency 0, gets only a small level, and most of the work goes to a sine Gabor, which has no broad part.
// The levels are shares of the noise's power over the image's roughness.
struct Treatment {
  double plain_level;
  double sine_level;
  double sine_length;  // over that of the stripes
};

// The best on average for photos with added stripes.
constexpr Treatment kForEvenStripes{0.06, 0.6, 1};
// Curtains and faulty lines start and stop, and are far above their mean strength where they are.
constexpr Treatment kForCurtains{0.1, 5, 0.5};
constexpr Treatment kForFewLines{0.1, 9, 0.25};
constexpr double kLevelOfGabor3 = 0.05;

// What a fit must reach to count. The less elongated the stripes, the more they must prove otherwise.
struct Evidence {
  double elongation;
  double explained;
  double share;  // of the variance of the gradient across them
};

// In the calm parts:
constexpr Evidence kUniform{8, 0.25, 0.02};
constexpr Evidence kEven{0, 0.8, 0.1};
constexpr Evidence kDominant{8, 0.6, 0.35};
constexpr Evidence kOverwhelming{8, 0.6, 0.45};  // even if they cover only a part of the image
constexpr Evidence kLong{40, 0.55, 0.03};
constexpr Evidence kEndless{150, 0.4, 0.03};
constexpr Evidence kPeriodic{100, 0, 0.2};  // which no single Gaussian explains
// Over the whole image:
constexpr Evidence kCurtains{20, 0.85, 0.1};
constexpr Evidence kBrokenLines{80, 0.85, 0.1};
constexpr Evidence kWholeLines{200, 0.7, 0.05};

constexpr double kHighRidge = 10;
// For the stripes' variance over the whole image, against that in its calm parts.
constexpr double kUniformEnough = 1.3;
constexpr double kEvenEnough = 2;
constexpr double kFewLines = 10;
constexpr double kSlopeOfSensorLines = 0.02;
// Widths. Trunks, waterfalls and horizons are wide.
constexpr double kOnePixel = 0.4;
constexpr double kWide = 2.9;

// Twigs beside trunks: in a scene, what is wider is also longer.
bool is_alike_at_all_scales(const StripeFit &fit) {
  constexpr double kOtherScale = 2;
  constexpr double kTooLongForScene = 100;
  if (fit.shapes.size() < 2 || fit.shapes[0].elongation() > kTooLongForScene) {
    return false;
  }
  const auto [thin, wide] =
      std::minmax_element(fit.shapes.begin(), fit.shapes.end(),
                          [](const StripeShape &a, const StripeShape &b) { return a.width < b.width; });
  return wide->width > kOtherScale * thin->width && wide->length > kOtherScale * thin->length;
}

struct Finding {
  explicit Finding(Correlation measured) : correlation(std::move(measured)), fit(fit_stripes(correlation)) {}

  [[nodiscard]] bool meets(const Evidence &least) const {
    return !fit.shapes.empty() && fit.shapes[0].elongation() >= least.elongation &&
           fit.explained >= least.explained && gradient_variance(fit) >= least.share * correlation.variance;
  }

  Correlation correlation;
  StripeFit fit;
};

struct Stripes {
  StripeFit fit;
  Treatment treatment;
  double caution = 1;  // divides the levels
};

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

// Looks for stripes on one scale.
class Finder {
 public:
  Finder(Context &context, const Stack &input, const Scale &scale, Progress &progress)
      : context_(context),
        input_(input),
        scale_(scale),
        progress_(progress),
        patches_(read_patches(context, input, choose_patches(input), scale)) {
    for (const Ridge &ridge : find_ridges(context, patches_)) {
      if (std::optional<Stripes> stripes = examine(ridge); stripes && !is_known(stripes->fit.direction)) {
        found_.push_back(std::move(*stripes));
      }
    }
  }

  [[nodiscard]] bool found_any() const { return !found_.empty(); }

  // Whether the clearest stripes grow with the brightness under them, by more than its root.
  [[nodiscard]] bool look_multiplicative() const {
    constexpr double kLeastContrast = 1.3;
    constexpr double kLeastExponent = 0.55;
    const StripeFit &fit = found_.front().fit;
    const auto middle = static_cast<float>(
        correlation(patches_, {.emphasis = Emphasis::everywhere, .longest_lag = 0}).mean_sample);
    const auto half = [&](Emphasis emphasis) {
      return correlation(patches_, {fit.direction, emphasis, middle, kShortLag});
    };
    const Correlation dark = half(Emphasis::dark);
    const Correlation bright = half(Emphasis::bright);
    const double zero = -scale_.offset / scale_.scale;
    const double contrast = (bright.mean_sample - zero) / (dark.mean_sample - zero);
    return dark.pixels > 0 && bright.pixels > 0 && contrast > kLeastContrast &&
           strength_in(bright, fit) >
               std::max(strength_in(dark, fit), 0.0) * std::pow(contrast, 2 * kLeastExponent);
  }

  [[nodiscard]] std::vector<Filter> filters(const Grid &grid) const {
    std::vector<Filter> filters;
    for (const Stripes &stripes : found_) {
      const double depth = grid.is_volume() ? sigma_through_slices(stripes.fit) : 0;
      for (const StripeShape &shape : stripes.fit.shapes) {
        Filter filter = filter_for(stripes.fit.direction, shape, depth, grid);
        filter.level /= stripes.caution;
        if (filter.kind == FilterKind::gabor3) {  // which has no cosine term
          filter.level *= kLevelOfGabor3;
          filters.push_back(filter);
          continue;
        }
        const Filter sine = sine_companion(filter, stripes.treatment);
        filter.level *= stripes.treatment.plain_level;
        filters.insert(filters.end(), {filter, sine});
      }
    }
    return filters;
  }

 private:
  [[nodiscard]] Correlation correlation(const std::vector<Patch> &others,
                                        const CorrelationRequest &request) const {
    progress_.advance(0);
    return correlate(context_.workers(), patches_, others, request);
  }

  [[nodiscard]] bool is_known(const Direction &direction) const {
    return std::any_of(found_.begin(), found_.end(),
                       [&](const Stripes &known) { return known.fit.direction.is_near(direction); });
  }

  // A quarter with hardly any calm pixels has no say.
  [[nodiscard]] bool is_in_every_quarter(const Finding &calm) const {
    constexpr double kLeastStrength = 0.45;
    constexpr double kLeastPixels = 0.01;
    for (int quarter = 0; quarter < 4; ++quarter) {
      const Correlation part =
          correlation(patches_, {calm.correlation.direction, Emphasis::calm, 0, kShortLag, quarter});
      if (part.pixels > kLeastPixels * calm.correlation.pixels &&
          strength_in(part, calm.fit) < kLeastStrength) {
        return false;
      }
    }
    return true;
  }

  // Trees, bricks and horizons draw ridges too, but they are short, fit badly, or show only in places.
  // Noise is there all over, in the calm parts too.
  [[nodiscard]] std::optional<Stripes> examine(const Ridge &ridge) const {
    const Finding calm(correlation(patches_, {ridge.direction, Emphasis::calm}));
    const bool may_be_faulty_lines = std::abs(ridge.direction.slope) < kSlopeOfSensorLines;
    if (calm.fit.shapes.empty() && !may_be_faulty_lines) {
      return std::nullopt;
    }
    const Finding all(correlation(patches_, {ridge.direction, Emphasis::everywhere}));
    const double unevenness = strength_in(all.correlation, calm.fit);
    const bool fits = calm.meets(kLong) || calm.meets(kEndless) ||
                      (unevenness < kUniformEnough && calm.meets(kUniform)) ||
                      (unevenness < kEvenEnough && calm.meets(kEven)) ||
                      (ridge.height >= kHighRidge && (calm.meets(kDominant) || calm.meets(kPeriodic)));
    const bool is_plain =
        ridge.height >= kHighRidge &&
        (calm.meets(kOverwhelming) || (calm.meets(kEndless) && calm.fit.shapes[0].width < kWide));
    const bool is_noise =
        fits && (is_plain || ((calm.fit.shapes[0].width < kWide || unevenness < kEvenEnough) &&
                              !is_alike_at_all_scales(calm.fit) && is_in_every_quarter(calm)));
    const bool has_lines = may_be_faulty_lines && (all.meets(kBrokenLines) || all.meets(kWholeLines));
    if (has_lines && (!is_noise || (unevenness > kFewLines && all.fit.shapes[0].width < kOnePixel))) {
      return Stripes{all.fit, kForFewLines};
    }
    if (!is_noise) {
      return std::nullopt;
    }
    // Wide stripes make calm and busy places of their own, so they seem more uneven.
    const bool has_curtains = unevenness > 1.15 + 0.6 * calm.fit.shapes[0].width && all.meets(kCurtains);
    return has_curtains ? Stripes{all.fit, kForCurtains}
                        : Stripes{calm.fit, kForEvenStripes,
                                  caution_for_grain(calm.fit) * caution_for_shading(calm.fit.direction)};
  }

  // An image whose own edges run with the stripes, as a wall's do, loses more to the same filter.
  [[nodiscard]] double caution_for_grain(const StripeFit &fit) const {
    constexpr double kUsualGrain = 1.1;
    constexpr double kExponent = 2.5;
    constexpr double kMostCaution = 8;
    const double length = fit.shapes.back().length;
    const double lag = std::clamp(std::floor(length / 3), 1.0, 24.0);
    const double across = roughness_across(patches_, fit.direction, static_cast<int64_t>(lag));
    // The stripes change a little over that lag too. This is the square of what they alone would give.
    const double own =
        2 / std::numbers::pi * gradient_variance(fit) * -std::expm1(-std::pow(lag / length / 2, 2));
    const double grain = std::sqrt(std::max(across * across - own, 0.0)) /
                         std::max(roughness_along(patches_, fit.direction), kLeastRoughness);
    return std::clamp(std::pow(grain / kUsualGrain, kExponent), 1.0, kMostCaution);
  }

  // What a filter takes from the image is its broad shading. Where the roughness is mostly that of single
  // pixels, there is less of it to lose.
  [[nodiscard]] double caution_for_shading(const Direction &direction) const {
    constexpr int64_t kBroad = 20;
    constexpr double kUsualGrowth = 4.9;
    constexpr double kExponent = 1.5;
    const double growth = roughness_along(patches_, direction, kBroad) /
                          std::max(roughness_along(patches_, direction), kLeastRoughness);
    return growth > 0 ? std::clamp(std::pow(growth / kUsualGrowth, kExponent), 0.25, 1.5) : 1;
  }

  // From how much of the stripes is still there some slices further on; 0 if each slice has its own.
  [[nodiscard]] double sigma_through_slices(const StripeFit &fit) const {
    constexpr double kThinnest = 0.3;
    constexpr double kFaded = 0.6;
    const CorrelationRequest request{.direction = fit.direction, .longest_lag = kShortLag};
    const double whole = strength_in(correlation(patches_, request), fit);
    double sigma = 0;
    for (int64_t step = 1; step <= input_.depth() / 2 && whole > 0; step *= 2) {
      std::vector<PatchPlace> places;
      for (const Patch &patch : patches_) {
        int64_t &z = places.emplace_back(patch.place).first[2];
        z += z + step < input_.depth() ? step : -step;
      }
      const double left =
          strength_in(correlation(read_patches(context_, input_, places, scale_), request), fit) / whole;
      sigma = static_cast<double>(step) / (2 * std::sqrt(-std::log(std::clamp(left, 2e-3, 0.9999))));
      if (left < kFaded) {
        break;
      }
    }
    return sigma > kThinnest ? sigma : 0;
  }

  // Its P is the noise's power spectrum over the image's roughness, which makes the model a likelihood.
  [[nodiscard]] Filter filter_for(Direction direction, const StripeShape &shape, double depth,
                                  const Grid &grid) const {
    const int along = direction.transposed ? 0 : 1;
    const auto seen = static_cast<double>(patches_[0].place.size[along]);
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
    const double roughness = std::max(roughness_along(patches_, direction), kLeastRoughness);
    filter.level = peak / roughness * filter.steepness();
    return filter;
  }

  Context &context_;
  const Stack &input_;
  Scale scale_;
  Progress &progress_;
  std::vector<Patch> patches_;
  std::vector<Stripes> found_;
};

}  // namespace

std::vector<Filter> StripeEstimate::filters(double factor) const {
  std::vector<Filter> weighted = unweighted;
  for (Filter &filter : weighted) {
    filter.level = to_three_digits(filter.level * factor);
  }
  return weighted;
}

StripeEstimate estimate_stripes(Context &context, const Stack &input, const StripeSearch &search,
                                Progress &progress) {
  StripeEstimate additive;
  if (search.linear) {
    const Finder finder(context, input, *search.linear, progress);
    additive.unweighted = finder.filters(search.grid);
    if (!search.log || !finder.found_any() || !finder.look_multiplicative()) {
      return additive;
    }
  }
  if (!search.log) {
    return additive;
  }
  const Finder finder(context, input, *search.log, progress);
  return finder.found_any() || !search.linear ? StripeEstimate{true, finder.filters(search.grid)} : additive;
}

double estimate_roughness(Context &context, const Stack &input, const Scale &scale) {
  const std::vector<Patch> patches = read_patches(context, input, choose_patches(input), scale);
  double least = std::min(roughness_along(patches, {false, 0}), roughness_along(patches, {true, 0}));
  for (const Ridge &ridge : find_ridges(context, patches)) {
    least = std::min(least, roughness_along(patches, ridge.direction));
  }
  return least;
}

}  // namespace gpuimg::vsnr
