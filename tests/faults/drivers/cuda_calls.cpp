#include <cuda.h>
#include <cuda_runtime_api.h>
#include <cufft.h>

#include <string_view>

#include "faults/drivers/injection.hpp"

const char *const drivers::kBackend = "cuda";

namespace {

cudaError_t verdict(const char *function, cudaError_t /*type*/) {
  return drivers::injector().verdict(function, cudaErrorMemoryAllocation, cudaErrorUnknown);
}

cufftResult verdict(const char *function, cufftResult /*type*/) {
  return drivers::injector().verdict(function, CUFFT_ALLOC_FAILED, CUFFT_EXEC_FAILED);
}

void *real_driver_function(const char *name) {
  return dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
}

template <const char *Name, class... Parameters>
CUresult driver_call(Parameters... arguments) {
  const CUresult code = drivers::injector().verdict(Name, CUDA_ERROR_OUT_OF_MEMORY, CUDA_ERROR_UNKNOWN);
  return code != CUDA_SUCCESS
             ? code
             : reinterpret_cast<CUresult (*)(Parameters...)>(real_driver_function(Name))(arguments...);
}

constexpr char kGetContext[] = "cuCtxGetCurrent";
constexpr char kLookUp[] = "cuPointerGetAttributes";

}  // namespace

CALLS(cudaDriverGetVersion, 1)
CALLS(cudaGetDeviceCount, 1)
CALLS(cudaGetDeviceProperties, 2)
CALLS(cudaDeviceGetAttribute, 3)
CALLS(cudaGetDevice, 1)
CALLS(cudaSetDevice, 1)
CALLS(cudaMemGetInfo, 2)
CALLS(cudaThreadExchangeStreamCaptureMode, 1)
CALLS(cudaPointerGetAttributes, 2)
CALLS(cudaFuncGetAttributes, 2)
CALLS(cudaFuncSetAttribute, 3)
CALLS(cudaMemcpyAsync, 5)
CALLS(cudaLaunchKernelExC, 3)
CALLS(cudaStreamIsCapturing, 2)
#if CUDART_VERSION >= 12000
CALLS(cudaStreamGetId, 2)
#endif
CALLS(cudaGraphAddKernelNode, 5)
#if CUDART_VERSION >= 13000
CALLS(cudaGraphAddDependencies, 5)
#elif CUDART_VERSION >= 12030
CALLS(cudaGraphAddDependencies_v2, 5)
#else
CALLS(cudaGraphAddDependencies, 4)
#endif
CALLS(cudaGraphLaunch, 2)
WAITS(cudaStreamSynchronize)
MAKES(cudaMalloc, 2)
MAKES(cudaHostAlloc, 3)
MAKES(cudaStreamCreateWithFlags, 2)
MAKES(cudaGraphCreate, 2)
MAKES(cudaGraphInstantiateWithFlags, 3)
RELEASES(cudaFree)
RELEASES(cudaFreeHost)
RELEASES(cudaStreamDestroy)
RELEASES(cudaGraphDestroy)
RELEASES(cudaGraphExecDestroy)

CALLS(cufftSetAutoAllocation, 2)
CALLS(cufftMakePlanMany64, 12)
CALLS(cufftSetWorkArea, 2)
CALLS(cufftSetStream, 2)
CALLS(cufftExecR2C, 3)
CALLS(cufftExecC2R, 3)
CALLS(cufftExecD2Z, 3)
CALLS(cufftExecZ2D, 3)
MAKES(cufftCreate, 1)
RELEASES(cufftDestroy)

// The module finds the driver's own functions by name; the linker sends its dlsym here.
extern "C" __attribute__((visibility("default"))) void *__wrap_dlsym(void *library, const char *name) {
  if (std::string_view(name) == kGetContext) {
    return reinterpret_cast<void *>(driver_call<kGetContext, CUcontext *>);
  }
  if (std::string_view(name) == kLookUp) {
    return reinterpret_cast<void *>(
        driver_call<kLookUp, unsigned, CUpointer_attribute *, void **, CUdeviceptr>);
  }
  return dlsym(library, name);
}
