#pragma once

#include "interface/backend.hpp"

namespace gpuimg::cpu {

DeviceInfo describe_processor();

}  // namespace gpuimg::cpu
