// The few parts of an input from which its noise is estimated.
#pragma once

#include "denoise/model.hpp"

namespace gpuimg::vsnr {

struct Plane {
  Plane() = default;
  Plane(int64_t columns, int64_t rows) : width(columns), height(rows), values(columns * rows) {}

  [[nodiscard]] float *row(int64_t y) { return values.data() + y * width; }
  [[nodiscard]] const float *row(int64_t y) const { return values.data() + y * width; }
  [[nodiscard]] Plane transposed() const;

  int64_t width = 0;
  int64_t height = 0;
  std::vector<float> values;
};

struct PatchPlace {
  Point first{};
  Point size{};
  int64_t channel = 0;
};

struct Patch {
  PatchPlace place;
  Plane samples;  // scaled; may hold NaN
  // From 0 to 1: highest where the image is calm, so that stripes show best. 0 where it is missing or flat.
  Plane weights;
};

// Spread over the slices, channels and area. They depend on the input's shape alone.
std::vector<PatchPlace> choose_patches(const Stack &input);

std::vector<Patch> read_patches(Context &context, const Stack &input, const std::vector<PatchPlace> &places,
                                const Scale &scale);

// A direction within 45 degrees of the y axis, or of the x axis if `transposed`.
struct Direction {
  bool transposed = false;
  double slope = 0;  // pixels aside for each pixel along that axis

  // As a filter's angle: from -90 to 90.
  [[nodiscard]] double degrees() const;
  // So near that a fit which starts at one can end at the other.
  [[nodiscard]] bool is_near(const Direction &other) const;
  static Direction of_degrees(double degrees);
};

// The mean change of the samples over `lag` pixels along a direction.
double roughness_along(const std::vector<Patch> &patches, const Direction &direction, int64_t lag = 1);

// The same across it, of what does not last for `lag` pixels along it: of the image, without its stripes.
double roughness_across(const std::vector<Patch> &patches, const Direction &direction, int64_t lag);

}  // namespace gpuimg::vsnr
