#pragma once

#include <optional>

#include "interface/backend.hpp"
#include "runtime/choice/workload.hpp"

namespace gpuimg {

// A call on one image in host memory: 8-bit for Canny, float for denoising, cut into lines for OCR.
struct Timing {
  double pixels = 0;
  double call_ms = 0;  // transfers included, steps not
  double step_ms = 0;
};

// What is known of one operation on one device and driver. That it exists says that the device's output
// was checked. docs/internals/backends.md gives the stored form, which every later release must still read.
struct Profile {
  std::string library;  // the version whose kernels were checked
  double startup_ms = 0;
  Tuning tuning;
  std::vector<Timing> timings;  // by rising size; empty if the device was only checked

  // Start-up aside. There must be timings.
  [[nodiscard]] double predict_ms(const Workload &workload) const;
};

// A guess from the kind of device, for one that has not been timed.
Profile estimated_profile(const DeviceInfo &device, Operation operation, int threads);

// For Device::set_pace. Without timings, the device is taken to be the slowest of its kind.
double pace_of(const DeviceInfo &device, Operation operation, const Profile &profile);

std::optional<Profile> load_profile(const Host &host, const DeviceInfo &device, Operation operation);
// Whether it was saved.
bool save_profile(const Host &host, const DeviceInfo &device, Operation operation, const Profile &profile);

// The defaults, but for the choices in `wishes` that the device offers.
Tuning complete_tuning(const std::vector<Tunable> &tunables, const Tuning &wishes);

}  // namespace gpuimg
