#pragma once

#include "interface/parameters.hpp"

namespace gpuimg::gpu {

#include "kernels/common/denoise/solver_parameters.h"

}  // namespace gpuimg::gpu
