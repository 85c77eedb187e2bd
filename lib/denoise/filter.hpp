#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "gpuimg.h"

namespace gpuimg::vsnr {

enum class FilterKind : int32_t {
  gabor = GPUIMG_FILTER_GABOR,
  dirac = GPUIMG_FILTER_DIRAC,
  gabor3 = GPUIMG_FILTER_GABOR3,
};

// The fields are those of gpuimg_filter; the ones that its kind does not use are 0.
struct Filter {
  FilterKind kind = FilterKind::gabor;
  double level = 0;
  double sigma_x = 0;
  double sigma_y = 0;
  double degrees = 0;
  double frequency = 0;
  double phase_degrees = 0;
  double sigma_z = 0;
  double x_degrees = 0;
  double y_degrees = 0;

  // The pattern's own x, y and z axes, as unit vectors in the image.
  [[nodiscard]] std::array<std::array<double, 3>, 3> own_axes() const;
  // Its standard deviation along each axis of the image.
  [[nodiscard]] std::array<double, 3> spread() const;
  // About max(P_i |d_a|) / max(P_i) on a large grid: a level over this is the peak of the filter's P.
  [[nodiscard]] double steepness() const;

  bool operator==(const Filter &) const = default;
};

double radians(double degrees);

// Checks a caller's filter.
Filter read_filter(const gpuimg_filter &given);
gpuimg_filter public_filter(const Filter &filter);

// The command-line flags that select these filters.
std::string filter_flags(const std::vector<Filter> &filters);

}  // namespace gpuimg::vsnr
