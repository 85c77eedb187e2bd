#pragma once

#include "backends/opencl/devices.hpp"

namespace gpuimg::opencl {

// Why devices that the user may expect are missing. Never empty if there is no device.
std::vector<Unavailable> diagnose(const Inventory &inventory);

}  // namespace gpuimg::opencl
