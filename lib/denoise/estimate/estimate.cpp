#include "denoise/estimate/estimate.hpp"

#include <numbers>

#include "denoise/estimate/directions.hpp"
#include "denoise/estimate/long_edges.hpp"
#include "denoise/estimate/presence.hpp"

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
  double sine_length;       // over that of the stripes
  double plain_length = 1;  // likewise; the level goes with it
};

// The best on average for photos with added stripes.
constexpr Treatment kForEvenStripes{0.042, 0.86, 1, 0.5};
// Curtains and faulty lines start and stop, and are far above their mean strength where they are.
constexpr Treatment kForCurtains{0.1, 5, 0.5};
constexpr Treatment kForFewLines{0.1, 9, 0.25};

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
constexpr Evidence kLevel{0, 0.68, 0.25};   // if their power is level all over the image
// Over the whole image:
constexpr Evidence kCurtains{20, 0.85, 0.1};
constexpr Evidence kBrokenLines{80, 0.85, 0.1};
constexpr Evidence kWholeLines{200, 0.7, 0.05};

constexpr double kHighRidge = 10;
// For the stripes' variance over the whole image, against that in its calm parts.
constexpr double kUniformEnough = 1.3;
constexpr double kEvenEnough = 2;
constexpr double kHardlyEven = 3;
constexpr double kFewLines = 10;
constexpr double kSlopeOfSensorLines = 0.02;
constexpr double kSlopeOfCurtains = 0.1;
// For the smoothest part of the image. Curtains may fade there.
constexpr double kPresence = 0.3;
constexpr double kPresenceBesideEdges = 0.2;
constexpr double kPresenceOfCurtains = 0.1;
// Widths. Trunks, waterfalls and horizons are wide.
constexpr double kOnePixel = 0.4;
constexpr double kBrokenLine = 1;
constexpr double kCurtain = 1.6;
constexpr double kWide = 2.9;

bool is_thinner(const StripeFit &fit, double width) {
  return !fit.shapes.empty() && std::all_of(fit.shapes.begin(), fit.shapes.end(),
                                            [&](const StripeShape &shape) { return shape.width < width; });
}

// For a second shape. Chance alone makes stripes of one width look a little like two, and a needless wide
// filter costs contrast.
constexpr double kWorthNoting = 0.4;
constexpr double kWorthFiltering = 0.6;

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

// Drops the shapes for which some part of the image is too smooth. Lines through the whole image may be
// far apart, with nothing between them.
StripeFit without_absent(const std::vector<Patch> &patches, const StripeFit &fit, double least_presence) {
  constexpr double kUnbroken = 300;
  StripeFit present = fit;
  std::erase_if(present.shapes, [&](const StripeShape &shape) {
    return (shape.elongation() < kUnbroken || shape.width >= kWide) &&
           measure_presence(patches, fit, shape).least < least_presence;
  });
  return present;
}

struct Finding {
  explicit Finding(Correlation measured)
      : correlation(std::move(measured)), fit(fit_stripes(correlation, kWorthNoting)) {}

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
  Emphasis emphasis = Emphasis::calm;  // with which they were fitted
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
      if (std::optional<Stripes> stripes = examine_beside_edges(ridge); stripes && !is_known(stripes->fit)) {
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
        if (filter.kind == FilterKind::gabor3) {  // which has no cosine term
          filter.level *= stripes.treatment.plain_level;
          filters.push_back(filter);
          continue;
        }
        const Filter sine = sine_companion(filter, stripes.treatment);
        filter.level *= stripes.treatment.plain_level * stripes.treatment.plain_length;
        filter.sigma_y = to_three_digits(filter.sigma_y * stripes.treatment.plain_length);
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

  // Short stripes draw a broad ridge, which may have several peaks.
  [[nodiscard]] bool is_known(const StripeFit &fit) const {
    constexpr double kBreadth = 1.5;  // in radians, times the elongation
    return std::any_of(found_.begin(), found_.end(), [&](const Stripes &known) {
      const double turn = std::remainder(known.fit.direction.degrees() - fit.direction.degrees(), 180);
      return known.fit.direction.is_near(fit.direction) ||
             radians(std::abs(turn)) * known.fit.shapes[0].elongation() < kBreadth;
    });
  }

  // Whether the image has about the stripes' own power at their scale, all over. Strong edges that run with
  // them do not disturb this, as they do the correlation.
  [[nodiscard]] bool is_level(const StripeFit &fit) const {
    constexpr double kLeast = 0.7;
    constexpr double kMost = 2.5;
    if (fit.shapes.size() != 1) {
      return false;
    }
    const Presence presence = measure_presence(patches_, fit, fit.shapes[0]);
    return presence.least > kLeast && presence.overall < kMost;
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
  // Noise is there all over, in the calm parts too. Only thin stripes may be much stronger in some places.
  [[nodiscard]] bool looks_like_noise(const Ridge &ridge, const Finding &calm, double unevenness,
                                      bool may_be_curtains) const {
    const bool is_high = ridge.height >= kHighRidge;
    if (is_high && (unevenness < kHardlyEven || may_be_curtains || is_thinner(calm.fit, kCurtain)) &&
        (calm.meets(kOverwhelming) || (calm.meets(kEndless) && calm.fit.shapes[0].width < kWide))) {
      return true;
    }
    const bool fits = (unevenness < kFewLines && calm.meets(kLong)) || calm.meets(kEndless) ||
                      (unevenness < kUniformEnough && calm.meets(kUniform)) ||
                      (unevenness < kEvenEnough && calm.meets(kEven)) ||
                      (is_high && (calm.meets(kDominant) || calm.meets(kPeriodic)));
    // Stripes that are found already would make any pattern seem level.
    return ((fits && (calm.fit.shapes[0].width < kWide || unevenness < kEvenEnough) &&
             !is_alike_at_all_scales(calm.fit)) ||
            (found_.empty() && calm.meets(kLevel) && is_level(calm.fit))) &&
           is_in_every_quarter(calm);
  }

  // A horizon is a long line too. A sensor's lines run through the whole image, or keep to one row of pixels.
  // A wide line that leans is painted on something.
  [[nodiscard]] bool is_sensor_fault(const StripeFit &fit) const {
    constexpr double kLeastDrift = 0.25;  // pixels
    const auto seen = static_cast<double>(patches_[0].place.size[fit.direction.transposed ? 0 : 1]);
    const bool leans = std::abs(fit.direction.slope) * seen > fit.shapes[0].width;
    return (fit.shapes[0].length >= seen && (!leans || fit.shapes[0].width < kCurtain)) ||
           (is_thinner(fit, kOnePixel) && std::abs(fit.direction.slope) * fit.shapes[0].length < kLeastDrift);
  }

  [[nodiscard]] std::optional<Stripes> examine(const Ridge &ridge) const {
    const Finding calm(correlation(patches_, {ridge.direction, Emphasis::calm}));
    const bool may_be_faulty_lines = std::abs(ridge.direction.slope) < kSlopeOfSensorLines;
    if (calm.fit.shapes.empty() && !may_be_faulty_lines) {
      return std::nullopt;
    }
    const Finding all(correlation(patches_, {ridge.direction, Emphasis::everywhere}));
    const double unevenness = strength_in(all.correlation, calm.fit);
    const bool may_be_curtains =
        std::abs(ridge.direction.slope) < kSlopeOfCurtains && is_thinner(all.fit, kCurtain);
    const StripeFit present =
        looks_like_noise(ridge, calm, unevenness, may_be_curtains)
            ? without_absent(patches_, calm.fit, may_be_curtains ? kPresenceOfCurtains : kPresence)
            : StripeFit{};
    const bool is_noise = !present.shapes.empty();
    const bool has_lines =
        may_be_faulty_lines && ((all.meets(kBrokenLines) && is_thinner(all.fit, kBrokenLine)) ||
                                (all.meets(kWholeLines) && is_thinner(all.fit, kWide)));
    if (has_lines && (is_noise ? unevenness > kFewLines && all.fit.shapes[0].width < kOnePixel
                               : is_sensor_fault(all.fit))) {
      return Stripes{all.fit, kForFewLines, Emphasis::everywhere};
    }
    if (!is_noise) {
      return std::nullopt;
    }
    // Wide stripes make calm and busy places of their own, so they seem more uneven.
    if (may_be_curtains && unevenness > 1.15 + 0.6 * calm.fit.shapes[0].width && all.meets(kCurtains)) {
      return Stripes{all.fit, kForCurtains, Emphasis::everywhere};
    }
    const StripeFit simpler =
        present.shapes.size() > 1 ? fit_stripes(calm.correlation, kWorthFiltering) : present;
    const StripeFit &fit = simpler.shapes.empty() ? present : simpler;
    return Stripes{fit, treatment_of_even(fit, calm.correlation)};
  }

  [[nodiscard]] double strength(const std::vector<Patch> &patches, const StripeFit &fit,
                                Emphasis emphasis) const {
    progress_.advance(0);
    return strength_in(
        correlate(context_.workers(), patches, patches, {fit.direction, emphasis, 0, kShortLag}), fit);
  }

  // If a few edges of the scene made much of the stripes, they stay hidden and the rest is examined.
  // Nor may the edges be all that keeps a part of the image from being too smooth for even stripes.
  [[nodiscard]] std::optional<Stripes> examine_beside_edges(const Ridge &ridge) {
    constexpr double kLeastLeft = 0.55;
    constexpr double kMostCaution = 5;
    std::optional<Stripes> stripes = examine(ridge);
    if (!stripes) {
      return stripes;
    }
    const std::vector<Patch> whole = patches_;
    const std::vector<Patch> rest = without_long_edges(whole, stripes->fit.direction);
    const bool is_doubtful = strength(rest, stripes->fit, stripes->emphasis) < kLeastLeft;
    if (is_doubtful || stripes->emphasis == Emphasis::everywhere) {
      patches_ = rest;
      // Edges also make even stripes seem as uneven as curtains.
      std::optional<Stripes> again = examine(ridge);
      if (is_doubtful || (again && again->emphasis == Emphasis::calm)) {
        stripes = std::move(again);
      } else {
        patches_ = whole;
      }
    }
    if (!stripes || stripes->emphasis != Emphasis::calm) {
      return stripes;
    }
    if (without_absent(rest, stripes->fit, kPresenceBesideEdges).shapes.empty()) {
      return std::nullopt;
    }
    // A filter takes from the edges too.
    const double caution = std::clamp(strength(whole, stripes->fit, Emphasis::everywhere) /
                                          std::max(strength(rest, stripes->fit, Emphasis::everywhere), 1.0),
                                      1.0, kMostCaution);
    stripes->treatment.plain_level /= caution * caution;
    stripes->treatment.sine_level /= caution * caution;
    return stripes;
  }

  // The exponents are fitted to photos and micrographs with added stripes. The sine Gabor can do more of the
  // work the longer the stripes are, and the more of the gradient is theirs.
  [[nodiscard]] Treatment treatment_of_even(const StripeFit &fit, const Correlation &calm) const {
    constexpr double kUsualLength = 56;
    constexpr double kLongest = 300;
    constexpr double kUsualShare = 0.64;
    const double length = std::min(fit.shapes[0].length, kLongest) / kUsualLength;
    const double share = std::min(gradient_variance(fit) / calm.variance, 1.0) / kUsualShare;
    const double grain = caution_for_grain(fit);
    const double shading = relative_shading(fit.direction);
    Treatment treatment = kForEvenStripes;
    treatment.plain_level *= std::pow(shading, -1.7) * std::pow(grain * length, -0.4);
    treatment.sine_level *= std::pow(shading, -0.8) * std::pow(length, 0.45) * share / grain;
    return treatment;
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
  [[nodiscard]] double relative_shading(const Direction &direction) const {
    constexpr int64_t kBroad = 20;
    constexpr double kUsualGrowth = 5.5;
    const double growth = roughness_along(patches_, direction, kBroad) /
                          std::max(roughness_along(patches_, direction), kLeastRoughness);
    return growth > 0 ? std::clamp(growth / kUsualGrowth, 0.25, 2.5) : 1;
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
