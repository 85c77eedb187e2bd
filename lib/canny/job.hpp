#pragma once

#include <optional>

#include "runtime/context.hpp"

namespace gpuimg {

// On the gradient's length, or as quantiles of it.
struct Thresholds {
  double low = 0;
  double high = 0;
};

struct CannySettings {
  std::optional<Thresholds> thresholds;
  int aperture = 3;
  bool l2 = false;
  bool quantiles = false;
  bool gradients = false;
  double sigma = 0;
  std::optional<View> mask;
  gpuimg_points_callback on_points = nullptr;

  [[nodiscard]] bool has_plain_thresholds() const { return thresholds && !quantiles; }
};

void check_settings(const CannySettings &settings);

// For frames like `in`, which messages call `name`; without its thresholds. It refers to the settings' mask.
CannyJob make_canny_job(Context &context, const CannySettings &settings, const View &in,
                        std::string_view name);

// Rounds them as OpenCV does.
void set_thresholds(CannyJob &job, Thresholds thresholds);

}  // namespace gpuimg
