#include "denoise/model.hpp"

#include "denoise/estimate/estimate.hpp"

namespace gpuimg::vsnr {
namespace {

// The floor keeps a few samples near zero from stretching the range. Only negative samples need a shift.
SampleCurve log_curve(const Range &range, SampleType type) {
  constexpr double kDarkestShare = 0x1p-12;
  const double shift = std::max(-range.min, 0.0) + 0.0;
  const bool is_float = type == SampleType::f32 || type == SampleType::f64;
  const double darkest = is_float && range.max + shift > 0 ? (range.max + shift) * kDarkestShare : 1;
  return {true, shift, std::max(range.min + shift, darkest)};
}

Scale make_scale(const Range &range, Scaling scaling, const SampleCurve &curve) {
  if (scaling == Scaling::none) {
    return {curve};
  }
  const double offset = scaling == Scaling::range ? curve.floored(range.min) : 0;
  const double top = curve.floored(range.max);
  return {curve, offset, top != offset ? std::abs(top - offset) : 1};
}

void check_scalable(double value) {
  check_argument(std::isfinite(value),
                 "the samples are too large to be scaled; divide the image by a constant first");
}

Spacing relative_spacing(const Spacing &spacing) {
  const double least = std::min({spacing[0], spacing[1], spacing[2]});
  const Spacing relative = {spacing[0] / least, spacing[1] / least, spacing[2] / least};
  checked_positive(std::max({relative[0], relative[1], relative[2]}), "the ratio of the voxel's sides");
  return relative;
}

class Survey {
 public:
  Survey(Context &context, const Stack &input, const Stack &sampled, const DenoiseSettings &settings,
         Progress &progress)
      : context_(context), input_(input), sampled_(sampled), settings_(settings), progress_(progress) {}

  Model run(bool thorough) {
    model_.noise = settings_.noise;
    if (settings_.spacing && settings_.grid(sampled_.size()).is_volume()) {
      model_.spacing = relative_spacing(*settings_.spacing);
    }
    const bool log = settings_.log.value_or(false);
    if (thorough || log || settings_.scaling != Scaling::none || settings_.is_automatic()) {
      model_.range = settings_.range ? *settings_.range : measured_range();
    }
    model_.scale = scale(log, settings_.scaling);
    if (settings_.noise_sample) {
      use_sample(*settings_.noise_sample);
    } else if (settings_.is_automatic()) {
      estimate();
    } else if (!model_.noise.kernel) {
      model_.weight = rms();
    } else if (thorough) {
      rms();
    }
    model_.measured = linear_.value_or(model_.measured);
    return std::move(model_);
  }

 private:
  const Moments &linear() {
    if (!linear_) {
      linear_ = input_.measure({}, progress_);
    }
    return *linear_;
  }

  Range measured_range() { return linear().count > 0 ? Range{linear().min, linear().max} : Range{}; }

  [[nodiscard]] Scale scale(bool log, Scaling scaling) const {
    const Range range = model_.range.value_or(Range{});
    const Scale made =
        make_scale(range, scaling, log ? log_curve(range, input_.shape(0).type) : SampleCurve{});
    check_scalable(made.scale);
    return made;
  }

  double rms() {
    const Scale &scale = model_.scale;
    if (settings_.rms) {
      return model_.rms.emplace(*settings_.rms);
    }
    const Moments moments = scale.curve.log ? input_.measure(scale.curve, progress_) : linear();
    model_.measured = moments;
    const double deviation = std::sqrt(moments.squared_deviations / std::max(moments.count, 1.0));
    const double value = std::hypot(deviation, moments.mean - scale.offset) / scale.scale;
    check_scalable(value);
    return model_.rms.emplace(value);
  }

  void use_sample(const View &sample) {
    constexpr int64_t kMostSlicesAveraged = 16;
    Point largest = settings_.block ? settings_.block->whole : sampled_.size();
    largest[2] = settings_.volume ? largest[2] : kMostSlicesAveraged;
    model_.noise.kernel = kernel_of_sample(sample, largest, model_.scale.curve, model_.scale.scale);
    const double roughness =
        settings_.rms ? *settings_.rms : estimate_roughness(context_, sampled_, model_.scale);
    model_.rms = roughness;
    model_.weight = roughness > 0 ? kPowerTimesRoughness / roughness : 0;
  }

  // The estimate always sees the range as [0, 1]. P scales as the samples do.
  void estimate() {
    const bool may_be_log =
        settings_.log.value_or(true) && (settings_.log || model_.range.value_or(Range{}).min >= 0);
    const StripeSearch search{
        .linear = settings_.log.value_or(false) ? std::nullopt : std::optional(scale(false, Scaling::range)),
        .log = may_be_log ? std::optional(scale(true, Scaling::range)) : std::nullopt,
        .grid = settings_.grid(sampled_.size())};
    const StripeEstimate found = estimate_stripes(context_, sampled_, search, progress_);
    model_.scale = scale(found.log, settings_.scaling);
    model_.weight = rms();
    if (model_.weight > 0) {
      const double units = scale(found.log, Scaling::range).scale / model_.scale.scale;
      model_.noise.filters = found.filters(units / model_.weight);
    }
  }

  Context &context_;
  const Stack &input_;
  const Stack &sampled_;
  const DenoiseSettings &settings_;
  Progress &progress_;
  std::optional<Moments> linear_;
  Model model_;
};

}  // namespace

Model make_model(Context &context, const Stack &input, const Stack &sampled, const DenoiseSettings &settings,
                 Progress &progress, bool thorough) {
  return Survey(context, input, sampled, settings, progress).run(thorough);
}

void describe(const Model &model, const DenoiseSettings &settings, Report &report) {
  if (model.range) {
    report.numbers["range_min"] = model.range->min;
    report.numbers["range_max"] = model.range->max;
  }
  if (model.rms) {
    report.numbers["rms"] = *model.rms;
  }
  report.numbers["changed"] = model.noise.is_empty() ? 0 : 1;
  report.numbers["log"] = model.scale.curve.log ? 1 : 0;
  report.numbers["log_offset"] = model.scale.curve.shift;
  if (settings.volume) {
    report.numbers["spacing_x"] = model.spacing[0];
    report.numbers["spacing_y"] = model.spacing[1];
    report.numbers["spacing_z"] = model.spacing[2];
  }
  if (model.noise.kernel) {
    return;
  }
  for (const Filter &filter : model.noise.filters) {
    report.filters.push_back(public_filter(filter));
  }
  std::string &flags = report.texts["filters"] = filter_flags(model.noise.filters);
  if (!flags.empty() && model.scale.curve.log) {
    flags += " --log";
  }
}

}  // namespace gpuimg::vsnr
