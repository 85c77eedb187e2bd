#pragma once

#include <cuda_runtime_api.h>

#include "core/error.hpp"

namespace gpuimg::cuda {

// `action` completes "CUDA failed to ...".
inline void check(cudaError_t error, const char *action) {
  if (error != cudaSuccess) {
    cudaGetLastError();  // so that it is not reported again
    fail(error == cudaErrorMemoryAllocation ? GPUIMG_ERROR_MEMORY : GPUIMG_ERROR_DEVICE, "CUDA failed to ",
         action, ": ", cudaGetErrorString(error));
  }
}

}  // namespace gpuimg::cuda
