#pragma once

#include "backends/backend.hpp"

namespace gpuimg::cpu {

DeviceInfo describe_processor();

}  // namespace gpuimg::cpu
