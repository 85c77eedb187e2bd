#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "core/error.hpp"

namespace gpuimg::cuda {

inline const char *cure_for(cudaError_t error) {
  switch (error) {
    case cudaErrorMemoryAllocation:
      return "; free some of the card's memory, or use another device";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return "; rebuild gpuimg with this card's number in CMAKE_CUDA_ARCHITECTURES (75 at least), or use "
             "OpenCL";
    case cudaErrorIllegalAddress:
    case cudaErrorMisalignedAddress:
    case cudaErrorIllegalInstruction:
    case cudaErrorLaunchFailure:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
      return "; some kernel of this process has crashed, and the card is lost to it until it restarts";
    default:
      return "";
  }
}

// `action` completes "CUDA failed to ...".
inline void check(cudaError_t error, const char *action) {
  if (error != cudaSuccess) {
    cudaGetLastError();  // so that it is not reported again
    fail(error == cudaErrorMemoryAllocation ? GPUIMG_ERROR_MEMORY : GPUIMG_ERROR_DEVICE, "CUDA failed to ",
         action, ": ", cudaGetErrorString(error), cure_for(error));
  }
}

// The driver's codes have the numbers of the runtime's.
inline void check(CUresult result, const char *action) {
  check(static_cast<cudaError_t>(result), action);
}

}  // namespace gpuimg::cuda
