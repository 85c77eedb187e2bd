#pragma once

#include "backends/backend.hpp"
#include "runtime/device_name.hpp"

namespace gpuimg {

// A backend's devices, or why it has none. Its module and driver are asked once in a process.
const Listing &list_backend(const std::string &backend);

// Every backend's devices, and every module that is missing.
Listing list_all_backends();

// Both fail with the cause and the cure if there is no such backend or device.
Backend &require_backend(const std::string &backend);
const DeviceInfo &require_device(const DeviceName &name);

}  // namespace gpuimg
