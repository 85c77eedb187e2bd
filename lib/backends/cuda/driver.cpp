#include "backends/cuda/driver.hpp"

#include <cuda.h>
#include <dlfcn.h>

#include <thread>

#include "backends/cuda/check.hpp"
#include "backends/cuda/queue.hpp"

namespace gpuimg::cuda {
namespace {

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
    static auto *const get_context = driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
    static auto *const set_context = driver_function<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
    set_context_ = set_context;
    get_context(&previous_);
    check(cudaSetDevice(index), "select the card");
    cudaThreadExchangeStreamCaptureMode(&capture_mode_);
  }
  CurrentDevice(const CurrentDevice &) = delete;
  CurrentDevice &operator=(const CurrentDevice &) = delete;
  ~CurrentDevice() {
    cudaThreadExchangeStreamCaptureMode(&capture_mode_);
    set_context_(previous_);
  }

 private:
  decltype(cuCtxSetCurrent) *set_context_;
  CUcontext previous_ = nullptr;
  cudaStreamCaptureMode capture_mode_ = cudaStreamCaptureModeRelaxed;
};

class CudaDriver : public gpu::Driver {
 public:
  explicit CudaDriver(int index) : index_(index) {
    const CurrentDevice current(index);
    size_t free = 0;
    size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "start the card");
    limits_.memory = static_cast<int64_t>(free);
    limits_.max_allocation = static_cast<int64_t>(total);
    const auto attribute = [&](cudaDeviceAttr name) {
      int value = 0;
      check(cudaDeviceGetAttribute(&value, name, index), "describe the card");
      return value;
    };
    limits_.units = attribute(cudaDevAttrMultiProcessorCount);
    limits_.max_group_size = attribute(cudaDevAttrMaxThreadsPerBlock);
    limits_.local_bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    limits_.team_size = attribute(cudaDevAttrWarpSize);
    limits_.has_tensor_cores = true;
  }

  [[nodiscard]] gpu::DeviceLimits limits() const override { return limits_; }

  void with_device(const std::function<void()> &work) override {
    const CurrentDevice current(index_);
    work();
  }

  void check_view(const View &view, const char *name) override {
    const int owner = device_of(view, name);
    check_argument(owner == index_, name, " is in the memory of cuda:", owner, ", not of cuda:", index_);
  }

  gpu::QueueKey queue_key(const View &in, const Stream &stream) override {
    const std::optional<cudaStream_t> handle = stream_for(in, stream);
    // That one handle means another stream in each thread.
    const bool per_thread = handle == cudaStreamPerThread;
    return {handle.value_or(nullptr),
            per_thread ? std::hash<std::thread::id>()(std::this_thread::get_id()) : 0};
  }

  std::unique_ptr<gpu::Queue> create_queue(const View &in, const Stream &stream) override {
    return make_queue(stream_for(in, stream));
  }

 private:
  // Device memory without a stream goes to the default stream, behind whatever filled it there.
  static std::optional<cudaStream_t> stream_for(const View &in, const Stream &stream) {
    if (in.memory == Memory::host) {
      return std::nullopt;
    }
    return stream.handle != nullptr ? static_cast<cudaStream_t>(stream.handle) : cudaStreamLegacy;
  }

  int index_;
  gpu::DeviceLimits limits_;
};

// -1 for an address that no card can reach.
int device_at(const View &view, int64_t offset) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, static_cast<const std::byte *>(view.data) + offset),
        "look up a pointer");
  return attributes.type == cudaMemoryTypeUnregistered ? -1 : attributes.device;
}

}  // namespace

std::unique_ptr<gpu::Driver> make_driver(int index) {
  return std::make_unique<CudaDriver>(index);
}

int device_of(const View &view, const char *name) {
  const Extent extent = view.extent();
  const int device = device_at(view, extent.begin);
  check_argument(device >= 0, name, " is marked as CUDA memory, but its data is no CUDA pointer");
  check_argument(device_at(view, extent.end - 1) == device, name,
                 " reaches past the end of its CUDA allocation; check its size and strides");
  return device;
}

}  // namespace gpuimg::cuda
