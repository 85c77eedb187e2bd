#pragma once

#include "backends/jobs.hpp"

namespace gpuimg {

// The defaults serve 8-bit photographs at aperture 3.
struct CannySettings {
  double low = 50;
  double high = 150;
  int aperture = 3;
  bool l2 = false;
};

// Checks the settings and rounds the thresholds as OpenCV does.
CannyJob make_canny_job(const CannySettings &settings);

}  // namespace gpuimg
