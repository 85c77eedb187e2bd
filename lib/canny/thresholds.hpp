#pragma once

#include "canny/job.hpp"

namespace gpuimg {

// One frame's thresholds, from the settings' quantiles or else by the rule of docs/internals/canny.md.
// `reader` is a device that can read the frame.
Thresholds measure_thresholds(Device &reader, const CannyJob &job, const CannySettings &settings,
                              const View &frame, const Stream &stream);

}  // namespace gpuimg
