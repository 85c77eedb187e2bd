#pragma once

#include <optional>

#include "core/pages.hpp"
#include "denoise/filter.hpp"
#include "denoise/kernel.hpp"
#include "denoise/treatment.hpp"

namespace gpuimg::vsnr {

// A kernel, or else filters.
struct NoiseModel {
  std::optional<Kernel> kernel;
  std::vector<Filter> filters;

  [[nodiscard]] bool is_empty() const { return !kernel && filters.empty(); }
  bool operator==(const NoiseModel &) const = default;
};

enum class Scaling { range, max, none };

struct Range {
  double min = 0;
  double max = 0;
};

// Where an image lies in a larger one.
struct BlockPlace {
  Point first{};
  Point whole{};
};

using Spacing = std::array<double, 3>;

// Channels that are pages of their own: page p has channel p / step % count.
struct PageChannels {
  int64_t count = 1;
  int64_t step = 1;
};

struct DenoiseSettings {
  NoiseModel noise;
  std::vector<Treatment> treatments;  // these come before the noise is solved for
  std::optional<Kind> kind;
  std::optional<double> along;  // degrees
  bool along_z = false;         // implies `volume`, as all slices are needed at once
  bool clip = false;
  PageChannels page_channels;
  std::optional<View> noise_sample;
  std::optional<bool> log;
  int iterations = 30;
  double tolerance = 0;
  double beta = 10;
  double relaxation = 1.8;
  bool periodic = false;
  bool volume = false;
  std::optional<Spacing> spacing;
  Scaling scaling = Scaling::range;
  SampleType precision = SampleType::f32;
  std::optional<Range> range;
  std::optional<double> rms;
  std::optional<BlockPlace> block;
  PageSink *noise_sink = nullptr;
  PageSink *preview_sink = nullptr;

  [[nodiscard]] bool is_automatic() const { return noise.is_empty() && !noise_sample && treatments.empty(); }
  // What one solve covers of an input of this size.
  [[nodiscard]] Point solved(const Point &size) const { return {size[0], size[1], volume ? size[2] : 1}; }
  [[nodiscard]] Grid grid(const Point &size) const { return make_grid(solved(size), periodic); }
};

double checked_positive(double value, std::string_view name);

void check_settings(const DenoiseSettings &settings);

}  // namespace gpuimg::vsnr
