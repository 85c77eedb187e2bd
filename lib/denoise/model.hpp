#pragma once

#include "denoise/settings.hpp"
#include "denoise/stack.hpp"

namespace gpuimg::vsnr {

// How samples become u0 = (curve(sample) - offset) / scale.
struct Scale {
  SampleCurve curve;
  double offset = 0;
  double scale = 1;
};

// What is settled once for a whole input. Given this, a solve depends only on its own samples.
struct Model {
  NoiseModel noise;  // empty if no stripes were found
  Scale scale;
  double weight = 1;            // of P
  Spacing spacing = {1, 1, 1};  // h
  std::optional<Range> range;
  std::optional<double> rms;
  Moments measured;  // of the samples, if they were
};

// Measures and estimates what the settings leave open. Stripes are looked for in `sampled`, which is `input`
// or one of its volumes. With `thorough`, the range and rms are found even where the solve needs neither.
Model make_model(Context &context, const Stack &input, const Stack &sampled, const DenoiseSettings &settings,
                 Progress &progress, bool thorough = false);

void describe(const Model &model, const DenoiseSettings &settings, Report &report);

}  // namespace gpuimg::vsnr
