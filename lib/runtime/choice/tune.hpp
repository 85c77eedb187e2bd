#pragma once

#include "core/report.hpp"
#include "runtime/context.hpp"

namespace gpuimg {

// Measures the named devices, or else all, and saves their profiles.
void tune(Context &context, const std::vector<DeviceName> &named, ProgressCallback callback, Report &report);

}  // namespace gpuimg
