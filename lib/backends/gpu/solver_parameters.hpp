#pragma once

#include "backends/parameters.hpp"

namespace gpuimg::gpu {

#include "kernels/common/solver_parameters.h"

}  // namespace gpuimg::gpu
