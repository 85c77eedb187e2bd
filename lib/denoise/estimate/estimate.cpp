#include "denoise/estimate/estimate.hpp"

#include "denoise/estimate/directions.hpp"
#include "denoise/estimate/long_edges.hpp"
#include "denoise/estimate/presence.hpp"
#include "denoise/estimate/treatment.hpp"

namespace gpuimg::vsnr {
namespace {

// The lags beyond this add little to a comparison of strengths.
constexpr int64_t kShortLag = 40;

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
      add_filters(patches_, stripes.fit, stripes.treatment, depth, grid, filters);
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
    return Stripes{fit, treatment_of_even(patches_, fit, calm.correlation)};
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
