#pragma once

#include <array>
#include <mutex>

#include "backends/opencl/devices.hpp"
#include "kernels/common/kernel_list.hpp"

namespace gpuimg::opencl {

// Builds programs for one device in one cl_context, which it keeps alive. Safe to call from many threads.
class Programs {
 public:
  Programs(OwnedContext context, const DeviceFacts &device, Cache &cache)
      : context_(std::move(context)), device_(device), cache_(cache) {}

  [[nodiscard]] cl_context context() const { return context_.get(); }
  [[nodiscard]] const DeviceFacts &device() const { return device_; }

  // Builds the kernel's program on first need.
  OwnedKernel create_kernel(gpu::Kernel kernel, bool f64);
  // From the cached binary if the driver takes it, else from source. `what` names the program in messages.
  [[nodiscard]] OwnedProgram build(const char *what, std::string_view source,
                                   const std::string &options) const;

 private:
  struct Slot {
    std::mutex mutex;
    OwnedProgram program;
  };

  [[nodiscard]] OwnedProgram load(const std::string &key, const std::string &options) const;
  void save(const std::string &key, cl_program program) const;

  OwnedContext context_;
  const DeviceFacts &device_;
  Cache &cache_;
  std::array<std::array<Slot, 2>, 6> slots_;  // by gpu::Program and f64
};

// What the prelude needs to know.
std::string kernel_options(const DeviceFacts &device, bool f64);
const char *kernel_name(gpu::Kernel kernel);

}  // namespace gpuimg::opencl
