#include "denoise/estimate/estimate.hpp"

#include "denoise/estimate/examination.hpp"

namespace gpuimg::vsnr {
namespace {

// Looks for stripes on one scale.
class Finder {
 public:
  Finder(Context &context, const Stack &input, const Scale &scale, Progress &progress)
      : context_(context),
        input_(input),
        scale_(scale),
        correlate_(context.workers(), progress),
        patches_(read_patches(context, input, choose_patches(input), scale)) {
    for (const Ridge &ridge : find_ridges(context, patches_)) {
      std::optional<Stripes> stripes = examine(correlate_, patches_, ridge, found_.empty());
      if (stripes && !is_known(stripes->fit)) {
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
        correlate_(patches_, {.emphasis = Emphasis::everywhere, .longest_lag = 0}).mean_sample);
    const auto half = [&](Emphasis emphasis) {
      return correlate_(patches_, {fit.direction, emphasis, middle, kShortLag});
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
  // Short stripes draw a broad ridge, which may have several peaks.
  [[nodiscard]] bool is_known(const StripeFit &fit) const {
    constexpr double kBreadth = 1.5;  // in radians, times the elongation
    return std::any_of(found_.begin(), found_.end(), [&](const Stripes &known) {
      const double turn = std::remainder(known.fit.direction.degrees() - fit.direction.degrees(), 180);
      return known.fit.direction.is_near(fit.direction) ||
             radians(std::abs(turn)) * known.fit.shapes[0].elongation() < kBreadth;
    });
  }

  // From how much of the stripes is still there some slices further on; 0 if each slice has its own.
  [[nodiscard]] double sigma_through_slices(const StripeFit &fit) const {
    constexpr double kThinnest = 0.3;
    constexpr double kFaded = 0.6;
    const CorrelationRequest request{.direction = fit.direction, .longest_lag = kShortLag};
    const double whole = strength_in(correlate_(patches_, request), fit);
    double sigma = 0;
    for (int64_t step = 1; step <= input_.depth() / 2 && whole > 0; step *= 2) {
      std::vector<PatchPlace> places;
      for (const Patch &patch : patches_) {
        int64_t &z = places.emplace_back(patch.place).first[2];
        z += z + step < input_.depth() ? step : -step;
      }
      const double left =
          strength_in(correlate_(patches_, read_patches(context_, input_, places, scale_), request), fit) /
          whole;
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
  Correlator correlate_;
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
