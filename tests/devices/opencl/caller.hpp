#pragma once

#define CL_TARGET_OPENCL_VERSION 110
#define CL_SILENCE_DEPRECATION
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

#include <array>
#include <stdexcept>

#include "gpuimg.h"
#include "support/device_memory.hpp"

namespace harness {

inline void check_cl(cl_int error) {
  if (error != CL_SUCCESS) {
    throw std::runtime_error("OpenCL gave " + std::to_string(error));
  }
}

// Calls a clCreate function, and gives the handle an owner.
template <class Release, class Create, class... Arguments>
auto create_cl(Release release, Create create, Arguments... arguments) {
  cl_int error = CL_SUCCESS;
  auto *handle = create(arguments..., &error);
  check_cl(error);
  return std::shared_ptr<std::remove_pointer_t<decltype(handle)>>(handle, release);
}

// In the order of their numbers.
inline std::vector<cl_device_id> opencl_devices() {
  std::array<cl_platform_id, 32> platforms{};
  cl_uint platform_count = 0;
  clGetPlatformIDs(platforms.size(), platforms.data(), &platform_count);
  std::vector<cl_device_id> all;
  for (cl_uint i = 0; i < platform_count; ++i) {
    std::array<cl_device_id, 64> devices{};
    cl_uint count = 0;
    if (clGetDeviceIDs(platforms.at(i), CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), &count) ==
        CL_SUCCESS) {
      all.insert(all.end(), devices.begin(), devices.begin() + count);
    }
  }
  return all;
}

// A program with a cl_context and a queue of its own.
class OpenClCaller : public DeviceMemory {
 public:
  explicit OpenClCaller(int index, cl_command_queue_properties properties = 0)
      : device_(opencl_devices().at(index)),
        context_(create_cl(clReleaseContext, clCreateContext, nullptr, 1, &device_, nullptr, nullptr)),
        queue_(create_cl(clReleaseCommandQueue, clCreateCommandQueue, context(), device_, properties)) {}

  [[nodiscard]] int32_t kind() const override { return GPUIMG_MEMORY_OPENCL; }
  [[nodiscard]] void *stream() const override { return queue_.get(); }
  [[nodiscard]] cl_context context() const { return context_.get(); }

  std::shared_ptr<void> upload(const std::vector<std::byte> &bytes) override {
    return create_cl(clReleaseMemObject, clCreateBuffer, context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                     bytes.size(), const_cast<std::byte *>(bytes.data()));
  }

  void download(void *buffer, std::vector<std::byte> &bytes) override {
    check_cl(clEnqueueReadBuffer(queue_.get(), static_cast<cl_mem>(buffer), CL_TRUE, 0, bytes.size(),
                                 bytes.data(), 0, nullptr, nullptr));
  }

 private:
  cl_device_id device_;
  std::shared_ptr<std::remove_pointer_t<cl_context>> context_;
  std::shared_ptr<std::remove_pointer_t<cl_command_queue>> queue_;
};

}  // namespace harness
