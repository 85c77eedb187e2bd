#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/view.hpp"

namespace gpuimg {

struct Filter {
  bool dirac = false;
  double level = 0;
  double sigma_x = 0;
  double sigma_y = 0;
  double degrees = 0;

  bool operator==(const Filter &) const = default;
};

// The part of a kernel that holds its non-zero samples: its place does not change its power spectrum.
struct Kernel {
  int64_t width = 0;
  int64_t height = 0;
  std::vector<double> samples;

  bool operator==(const Kernel &) const = default;
};

// A kernel, or else filters.
struct NoiseModel {
  std::optional<Kernel> kernel;
  std::vector<Filter> filters;

  bool operator==(const NoiseModel &) const = default;
};

enum class Scaling { range, max, none };

struct Range {
  double min = 0;
  double max = 0;
};

struct DenoiseSettings {
  NoiseModel noise;
  int iterations = 30;
  double beta = 10;
  double relaxation = 1.8;
  bool periodic = false;
  Scaling scaling = Scaling::range;
  SampleType precision = SampleType::f32;
  std::optional<Range> range;
  std::optional<double> rms;
};

// For a caller who describes no noise: long, thin stripes along both axes.
std::vector<Filter> default_filters();

// From one plane in host memory.
Kernel read_kernel(const View &psi);

void check_settings(const DenoiseSettings &settings);

// The command-line flags that select these filters.
std::string filter_flags(const std::vector<Filter> &filters);

}  // namespace gpuimg
