#pragma once

#include <cuda_runtime_api.h>

#include <optional>

#include "backends/gpu/driver.hpp"

namespace gpuimg::cuda {

// On the given stream of the current device, or else on a new one.
std::unique_ptr<gpu::Queue> make_queue(std::optional<cudaStream_t> stream);

bool is_capturing(cudaStream_t stream);

}  // namespace gpuimg::cuda
