#pragma once

#include <cuda_runtime_api.h>

#include "backends/gpu/driver.hpp"

namespace gpuimg::cuda {

// Each transform goes to the stream that `stream` holds at that time.
std::unique_ptr<gpu::Fft> plan_fft(const gpu::FftShape &shape, const cudaStream_t &stream);

}  // namespace gpuimg::cuda
