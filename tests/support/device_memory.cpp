#include "support/device_memory.hpp"

#include "gpuimg.h"
#include "support/cuda_driver.hpp"
#ifdef GPUIMG_TEST_OPENCL
#include "devices/opencl/caller.hpp"
#endif

namespace harness {
namespace {

class CudaMemory : public DeviceMemory {
 public:
  explicit CudaMemory(int index) {
    constexpr unsigned kNonBlocking = 1;
    int device = 0;
    cuda_call("cuInit", 0U);
    cuda_call("cuDeviceGet", &device, index);
    cuda_call("cuDevicePrimaryCtxRetain", &context_, device);
    cuda_call("cuCtxSetCurrent", context_);
    cuda_call("cuStreamCreate", &stream_, kNonBlocking);
  }

  [[nodiscard]] int32_t kind() const override { return GPUIMG_MEMORY_CUDA; }
  [[nodiscard]] void *stream() const override { return stream_; }

  std::shared_ptr<void> upload(const std::vector<std::byte> &bytes) override {
    void *buffer = nullptr;
    cuda_call("cuCtxSetCurrent", context_);
    cuda_call("cuMemAlloc_v2", &buffer, bytes.size());
    cuda_call("cuMemcpyHtoDAsync_v2", buffer, bytes.data(), bytes.size(), stream_);
    cuda_call("cuStreamSynchronize", stream_);
    return {buffer, [](void *memory) { cuda_call("cuMemFree_v2", memory); }};
  }

  void download(void *buffer, std::vector<std::byte> &bytes) override {
    cuda_call("cuMemcpyDtoHAsync_v2", bytes.data(), buffer, bytes.size(), stream_);
    cuda_call("cuStreamSynchronize", stream_);
  }

 private:
  void *context_ = nullptr;
  void *stream_ = nullptr;
};

}  // namespace

std::unique_ptr<DeviceMemory> open_device_memory(const std::string &device) {
  if (device.starts_with("cuda:")) {
    return std::make_unique<CudaMemory>(std::stoi(device.substr(device.find(':') + 1)));
  }
#ifdef GPUIMG_TEST_OPENCL
  if (device.starts_with("opencl:")) {
    return std::make_unique<OpenClCaller>(std::stoi(device.substr(device.find(':') + 1)));
  }
#endif
  return nullptr;
}

}  // namespace harness
