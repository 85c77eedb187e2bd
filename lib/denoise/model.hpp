#pragma once

#include "denoise/settings.hpp"
#include "denoise/stack.hpp"

namespace gpuimg::vsnr {

class Treater;

// How samples become u0 = (curve(sample) - offset) / scale.
struct Scale {
  SampleCurve curve;
  double offset = 0;
  double scale = 1;
};

// What is settled once for a whole input. Given this, a solve depends only on its own samples.
struct Model {
  std::shared_ptr<Treater> treater;  // null if the noise is all described
  NoiseModel noise;                  // may be empty
  Scale scale;
  double weight = 1;            // of P
  Spacing spacing = {1, 1, 1};  // h
  std::optional<Range> range;
  std::optional<double> rms;
  Moments measured;  // of the samples, if they were
};

// Measures and estimates what the settings leave open. `sampled` is `input` or one of its volumes. The model
// refers to `input` and the settings. With `thorough`, the range and rms are found even where the solve needs
// neither.
Model make_model(Context &context, const Stack &input, const Stack &sampled, const DenoiseSettings &settings,
                 Progress &progress, bool thorough = false);

// After the solves, if there are any.
void describe(const Model &model, const DenoiseSettings &settings, Report &report);

}  // namespace gpuimg::vsnr
