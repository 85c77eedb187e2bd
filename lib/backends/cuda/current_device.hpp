#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include "backends/cuda/check.hpp"

namespace gpuimg::cuda {

// The module must load where there is no driver, so it cannot link the driver's library.
template <class Function>
Function *driver_function(const char *name) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  void *function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) {
    fail(GPUIMG_ERROR_NO_DEVICE, "the NVIDIA driver's library, libcuda.so.1, has no ", name);
  }
  return reinterpret_cast<Function *>(function);
}

// Makes a card current, and afterwards leaves the thread as it was. The runtime's own cudaSetDevice could
// not do that: going back to card 0 would wake it. The relaxed capture mode keeps our allocations from
// spoiling a capture that the caller has under way on another stream.
class CurrentDevice {
 public:
  explicit CurrentDevice(int index) {
    check(cudaSetDevice(index), "select the card");
    check(cudaThreadExchangeStreamCaptureMode(&capture_mode_), "relax the capture mode");
  }
  CurrentDevice(const CurrentDevice &) = delete;
  CurrentDevice &operator=(const CurrentDevice &) = delete;
  ~CurrentDevice() { cudaThreadExchangeStreamCaptureMode(&capture_mode_); }

 private:
  struct SavedContext {
    ~SavedContext() { set(context); }

    decltype(cuCtxSetCurrent) *set;
    CUcontext context;
  };

  static SavedContext save() {
    static auto *const set = driver_function<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
    static auto *const get = driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
    CUcontext context = nullptr;
    check(get(&context), "name the thread's context");
    return {set, context};
  }

  SavedContext previous_ = save();
  cudaStreamCaptureMode capture_mode_ = cudaStreamCaptureModeRelaxed;
};

inline int current_card() {
  int card = 0;
  check(cudaGetDevice(&card), "name the card");
  return card;
}

// Of the current card, in bytes.
inline int64_t free_memory() {
  size_t free = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measure the card's memory");
  return static_cast<int64_t>(free);
}

}  // namespace gpuimg::cuda
