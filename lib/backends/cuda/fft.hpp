#pragma once

#include <cuda_runtime_api.h>

#include "backends/gpu/driver.hpp"

namespace gpuimg::cuda {

// `stream` is that of `queue`.
std::unique_ptr<gpu::Fft> plan_fft(const gpu::FftShape &shape, gpu::Queue &queue, cudaStream_t stream);

}  // namespace gpuimg::cuda
