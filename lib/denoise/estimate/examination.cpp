#include "denoise/estimate/examination.hpp"

#include "denoise/estimate/long_edges.hpp"
#include "denoise/estimate/presence.hpp"

namespace gpuimg::vsnr {
namespace {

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
constexpr Evidence kPeriodic{100, 0, 0.2};   // which no single Gaussian explains
constexpr Evidence kLevel{0, 0.68, 0.25};    // if their power is level all over the image
constexpr Evidence kNormal{0, 0.85, 0.1};    // if they spread as even noise does
constexpr Evidence kSparse{14, 0.83, 0.33};  // if they are few or uneven, as a scene's lines are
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

// Shelves, fences and ripples stand or lie along an axis, are wider than a pixel, and do not spread evenly.
bool may_be_scenery(const std::vector<Patch> &patches, const StripeFit &fit) {
  constexpr double kSlopeOfScenery = 0.15;
  constexpr double kFinestScenery = 0.34;
  constexpr double kLeastFloor = 0.85;
  constexpr double kMostTail = 2.2;
  if (std::abs(fit.direction.slope) > kSlopeOfScenery || fit.shapes[0].width < kFinestScenery) {
    return false;
  }
  const Spread spread = measure_spread(patches, fit);
  return spread.floor < kLeastFloor || spread.tail > kMostTail;
}

struct Finding {
  explicit Finding(Correlation measured)
      : correlation(std::move(measured)), fit(fit_stripes(correlation, kWorthNoting)) {}

  Finding(Correlation measured, StripeFit fitted)
      : correlation(std::move(measured)), fit(std::move(fitted)) {}

  [[nodiscard]] bool meets(const Evidence &least) const {
    return !fit.shapes.empty() && fit.shapes[0].elongation() >= least.elongation &&
           fit.explained >= least.explained && gradient_variance(fit) >= least.share * correlation.variance;
  }

  Correlation correlation;
  StripeFit fit;
};

class Examination {
 public:
  Examination(const Correlator &correlate, const std::vector<Patch> &patches, bool is_first)
      : correlate_(correlate), patches_(patches), is_first_(is_first) {}

  [[nodiscard]] std::optional<Stripes> run(const Ridge &ridge) const {
    const Finding calm(correlate_(patches_, {ridge.direction, Emphasis::calm}));
    const bool may_be_faulty_lines = std::abs(ridge.direction.slope) < kSlopeOfSensorLines;
    if (calm.fit.shapes.empty() && !may_be_faulty_lines) {
      return std::nullopt;
    }
    if (is_plainly_even(calm)) {
      return even_stripes(calm, calm.fit, Proof::even_spread);
    }
    const Finding all(correlate_(patches_, {ridge.direction, Emphasis::everywhere}));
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
    return even_stripes(calm, present, Proof::none);
  }

 private:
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

  // Strong, wide stripes make steps and busy places of their own, which mislead the other checks.
  [[nodiscard]] bool is_plainly_even(const Finding &calm) const {
    constexpr double kMostTail = 1.5;
    constexpr double kMostPresence = 2.8;
    if (!is_first_ || !calm.meets(kNormal)) {
      return false;
    }
    const Spread spread = measure_spread(patches_, calm.fit);
    return spread.floor > 1 && spread.tail < kMostTail &&
           measure_presence(patches_, calm.fit, calm.fit.shapes[0]).overall < kMostPresence;
  }

  [[nodiscard]] Stripes even_stripes(const Finding &calm, const StripeFit &present, Proof proof) const {
    const StripeFit simpler =
        present.shapes.size() > 1 ? fit_stripes(calm.correlation, kWorthFiltering) : present;
    const StripeFit &fit = simpler.shapes.empty() ? present : simpler;
    if (proof == Proof::none && fit.shapes.size() == 1 && Finding(calm.correlation, fit).meets(kSparse)) {
      proof = Proof::good_fit;
    }
    return {fit, treatment_of_even(patches_, fit, calm.correlation), Emphasis::calm, proof};
  }

  // A quarter with hardly any calm pixels has no say.
  [[nodiscard]] bool is_in_every_quarter(const Finding &calm) const {
    constexpr double kLeastStrength = 0.45;
    constexpr double kLeastPixels = 0.01;
    for (int quarter = 0; quarter < 4; ++quarter) {
      const Correlation part =
          correlate_(patches_, {calm.correlation.direction, Emphasis::calm, 0, kShortLag, quarter});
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
            (is_first_ && calm.meets(kLevel) && is_level(calm.fit))) &&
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

  const Correlator &correlate_;
  const std::vector<Patch> &patches_;
  bool is_first_;
};

}  // namespace

// If a few edges of the scene made much of the stripes, they are hidden and the rest is examined.
// Nor may the edges be all that keeps a part of the image from being too smooth for even stripes.
std::optional<Stripes> examine(const Correlator &correlate, const std::vector<Patch> &patches,
                               const Ridge &ridge, bool is_first) {
  constexpr double kLeastLeft = 0.55;
  constexpr double kMostCaution = 5;
  std::optional<Stripes> stripes = Examination(correlate, patches, is_first).run(ridge);
  if (!stripes) {
    return stripes;
  }
  const auto strength = [&](const std::vector<Patch> &seen, Emphasis emphasis) {
    return strength_in(correlate(seen, {stripes->fit.direction, emphasis, 0, kShortLag}), stripes->fit);
  };
  const std::vector<Patch> rest = without_long_edges(patches, stripes->fit.direction);
  const bool is_doubtful =
      stripes->proof != Proof::even_spread && strength(rest, stripes->emphasis) < kLeastLeft;
  if (is_doubtful || stripes->emphasis == Emphasis::everywhere) {
    // Edges also make even stripes seem as uneven as curtains.
    std::optional<Stripes> again = Examination(correlate, rest, is_first).run(ridge);
    if (is_doubtful || (again && again->emphasis == Emphasis::calm)) {
      stripes = std::move(again);
    }
  }
  if (!stripes || stripes->emphasis != Emphasis::calm) {
    return stripes;
  }
  if ((stripes->proof != Proof::even_spread &&
       without_absent(rest, stripes->fit, kPresenceBesideEdges).shapes.empty()) ||
      (stripes->proof == Proof::none && may_be_scenery(patches, stripes->fit))) {
    return std::nullopt;
  }
  // A filter takes from the edges too.
  const double caution = std::clamp(
      strength(patches, Emphasis::everywhere) / std::max(strength(rest, Emphasis::everywhere), 1.0), 1.0,
      kMostCaution);
  stripes->treatment.plain_level /= caution * caution;
  stripes->treatment.sine_level /= caution * caution;
  return stripes;
}

}  // namespace gpuimg::vsnr
