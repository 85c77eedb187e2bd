#pragma once

#include "core/report.hpp"
#include "runtime/choice/profile.hpp"
#include "runtime/context.hpp"

namespace gpuimg {

// Checks a device at its first use, and with `timed` takes a few quick timings. Fails if the device does.
// What `saved` knows is kept.
Profile first_profile(Context &context, const DeviceName &name, Operation operation, bool timed,
                      const std::optional<Profile> &saved);

// Tries each of the device's tunables, and times the best of them at every size.
Profile tuned_profile(Context &context, const DeviceName &name, Operation operation, Progress &progress);

}  // namespace gpuimg
