#include "backends/opencl/queue.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <map>
#include <mutex>

#include "backends/opencl/fft.hpp"
#include "interface/parameters.hpp"

namespace gpuimg::opencl {
namespace {

class Buffer : public gpu::DeviceBuffer {
 public:
  explicit Buffer(OwnedBuffer memory) : memory_(std::move(memory)) {}
  [[nodiscard]] void *handle() const override { return memory_.get(); }

 private:
  OwnedBuffer memory_;
};

// The memory that pin() has given out, since OpenCL cannot be asked about an address.
class PinnedRanges {
 public:
  // Never destroyed, since pinned memory may be freed during exit.
  static PinnedRanges &all() {
    static auto *const ranges = new PinnedRanges;
    return *ranges;
  }

  void add(const void *first, int64_t bytes) {
    const std::lock_guard lock(mutex_);
    ends_[first] = static_cast<const std::byte *>(first) + bytes;
  }
  void remove(const void *first) {
    const std::lock_guard lock(mutex_);
    ends_.erase(first);
  }
  bool contains(const void *address) {
    const std::lock_guard lock(mutex_);
    const auto next = ends_.upper_bound(address);
    return next != ends_.begin() && std::less()(address, std::prev(next)->second);
  }

 private:
  std::mutex mutex_;
  std::map<const void *, const void *> ends_;
};

struct Mapping {
  Mapping() = default;
  Mapping(const Mapping &) = delete;
  Mapping &operator=(const Mapping &) = delete;
  ~Mapping() {
    if (memory != nullptr) {
      pinned.remove(memory);
      clEnqueueUnmapMemObject(queue.get(), buffer.get(), memory, 0, nullptr, nullptr);
      clFinish(queue.get());
    }
  }

  PinnedRanges &pinned = PinnedRanges::all();
  OwnedQueue queue;
  OwnedBuffer buffer;
  void *memory = nullptr;
};

cl_mem memory_of(const gpu::DeviceBuffer &buffer) {
  return static_cast<cl_mem>(buffer.handle());
}

// The longest that the work of one submission should take. Mali's driver stops it after 100 ms at the
// earliest, and those of cards with a display after 2 s.
double patience_ms(const DeviceFacts &device) {
  constexpr double kBuiltIn = 20;
  constexpr double kCard = 200;
  return !device.info.is_gpu || device.is_unwatched ? HUGE_VAL
         : device.info.shares_host_memory           ? kBuiltIn
                                                    : kCard;
}

class OpenClQueue : public gpu::Queue {
 public:
  OpenClQueue(std::shared_ptr<Programs> programs, cl_command_queue given, std::string fft)
      : programs_(std::move(programs)),
        commands_(*programs_, given),
        is_callers_(given != nullptr),
        fft_(std::move(fft)) {}

  std::unique_ptr<gpu::DeviceBuffer> allocate(int64_t bytes) override {
    return std::make_unique<Buffer>(create_buffer("allocate memory", programs_->context(), bytes));
  }

  void upload(const void *from, const gpu::DeviceBuffer &to, int64_t offset, int64_t bytes) override {
    transfer("copy to the device", [&](cl_event *event) {
      return clEnqueueWriteBuffer(commands_.queue(), memory_of(to), CL_FALSE, offset, bytes, from, 0, nullptr,
                                  event);
    });
  }

  void download(const gpu::DeviceBuffer &from, void *to, int64_t bytes) override {
    transfer("copy from the device", [&](cl_event *event) {
      return clEnqueueReadBuffer(commands_.queue(), memory_of(from), CL_FALSE, 0, bytes, to, 0, nullptr,
                                 event);
    });
  }

  // A driver that refuses this memory may still take a copy of it.
  std::unique_ptr<gpu::DeviceBuffer> share(void *host, int64_t bytes, bool written) override {
    if (!programs_->device().info.shares_host_memory) {
      return nullptr;
    }
    const cl_mem_flags flags = CL_MEM_USE_HOST_PTR | (written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY);
    OwnedBuffer memory(clCreateBuffer(programs_->context(), flags, bytes, host, nullptr));
    return memory ? std::make_unique<Buffer>(std::move(memory)) : nullptr;
  }

  // Only mapping obliges the driver to bring the host's memory up to date.
  void reclaim(const gpu::DeviceBuffer &shared, int64_t bytes) override {
    transfer("map the result", [&](cl_event *event) {
      cl_int error = CL_SUCCESS;
      void *mapped = clEnqueueMapBuffer(commands_.queue(), memory_of(shared), CL_FALSE, CL_MAP_READ, 0, bytes,
                                        0, nullptr, event, &error);
      return error != CL_SUCCESS
                 ? error
                 : clEnqueueUnmapMemObject(commands_.queue(), memory_of(shared), mapped, 0, nullptr, nullptr);
    });
  }

  bool is_pageable(const void *host) override {
    return !programs_->device().info.shares_host_memory && !PinnedRanges::all().contains(host);
  }

  // Memory that the driver allocates for the host is what it pins.
  std::shared_ptr<void> pin(int64_t bytes) override {
    auto mapping = std::make_shared<Mapping>();
    mapping->queue = create<OwnedQueue>("create a queue", clCreateCommandQueue, programs_->context(),
                                        programs_->device().id, 0);
    mapping->buffer = create_buffer("pin host memory", programs_->context(), bytes,
                                    CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR);
    cl_int error = CL_SUCCESS;
    mapping->memory = clEnqueueMapBuffer(mapping->queue.get(), mapping->buffer.get(), CL_TRUE,
                                         CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr, &error);
    check(error, "map pinned memory");
    mapping->pinned.add(mapping->memory, bytes);
    return {mapping, mapping->memory};
  }

  void expect(double ms) override { expected_ms_ = ms; }

  void launch(const gpu::Launch &launch, std::span<const gpu::Argument> arguments) override {
    const ReadyKernel &ready = prepare(launch);
    for (cl_uint i = 0; i < arguments.size(); ++i) {
      check(clSetKernelArg(ready.kernel.get(), i, arguments[i].size, arguments[i].value), "set an argument");
    }
    if (launch.local_bytes > 0) {
      check(clSetKernelArg(ready.kernel.get(), arguments.size(), launch.local_bytes, nullptr),
            "set an argument");
    }
    const bool tiled = launch.tiles > 0;
    const int64_t group =
        std::min<int64_t>(tiled ? launch.tile_threads : launch.group_size, ready.group_limit);
    const int64_t groups = tiled ? launch.tiles : divide_up(launch.threads, group);
    const int64_t at_once = groups_at_once(groups);
    for (int64_t first = 0; first < groups; first += at_once) {
      const int64_t count = std::min(at_once, groups - first);
      enqueue(ready, kernel_name(launch.kernel), first * group, count * group, group);
      unsubmitted_ms_ += expected_ms_ * static_cast<double>(count) / static_cast<double>(groups);
      if (2 * unsubmitted_ms_ > patience_ms_) {
        submit();
      }
    }
  }

  std::unique_ptr<gpu::Fft> plan(const gpu::FftShape &shape) override {
    if (!is_callers_) {
      return plan_fft(fft_, shape, *programs_, commands_, commands_);
    }
    Commands own(*programs_, nullptr);
    return plan_fft(fft_, shape, *programs_, commands_, own);
  }

  void submit() override {
    unsubmitted_ms_ = 0;
    commands_.submit();
  }

  void wait() override {
    unsubmitted_ms_ = 0;
    commands_.finish();
  }

 private:
  // A blocking copy would keep NVIDIA's driver from starting those of other queues. clFinish need not report
  // a command that was aborted; its event does.
  template <class Enqueue>
  void transfer(const char *action, const Enqueue &enqueue) {
    cl_event handle = nullptr;
    const cl_int error = enqueue(&handle);
    const OwnedEvent event(handle);
    check(error, action);
    wait();
    check(std::min(query<cl_int>(clGetEventInfo, handle, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_SUCCESS),
          action);
  }

  // A launch with fewer work-groups than the device runs side by side would be no shorter.
  [[nodiscard]] int64_t groups_at_once(int64_t groups) const {
    constexpr int64_t kGroupsAUnit = 2;
    if (expected_ms_ <= patience_ms_) {
      return groups;
    }
    return std::max(static_cast<int64_t>(static_cast<double>(groups) * patience_ms_ / expected_ms_),
                    kGroupsAUnit * std::max<int64_t>(programs_->device().units, 1));
  }

  // A cl_kernel holds its arguments, so each queue has its own.
  struct ReadyKernel {
    OwnedKernel kernel;
    int64_t group_limit = 1;
  };

  const ReadyKernel &prepare(const gpu::Launch &launch) {
    ReadyKernel &ready = kernels_[{launch.kernel, launch.f64}];
    if (!ready.kernel) {
      const DeviceFacts &device = programs_->device();
      OwnedKernel kernel = programs_->create_kernel(launch.kernel, launch.f64);
      const auto allowed =
          query<size_t>(clGetKernelWorkGroupInfo, kernel.get(), device.id, CL_KERNEL_WORK_GROUP_SIZE);
      const size_t limit = std::bit_floor(std::max<size_t>(std::min(allowed, device.max_group_size), 1));
      ready = {std::move(kernel), static_cast<int64_t>(limit)};
    }
    return ready;
  }

  void enqueue(const ReadyKernel &ready, const char *name, size_t first, size_t threads, size_t group) {
    const cl_int error = commands_.launch(name, [&](cl_event *event) {
      return clEnqueueNDRangeKernel(commands_.queue(), ready.kernel.get(), 1, first > 0 ? &first : nullptr,
                                    &threads, &group, 0, nullptr, event);
    });
    if (error != CL_SUCCESS) {
      fail_call(error, join("launch the kernel ", name));
    }
  }

  std::shared_ptr<Programs> programs_;
  Commands commands_;
  double patience_ms_ = patience_ms(programs_->device());
  double expected_ms_ = 0;  // of each launch
  double unsubmitted_ms_ = 0;
  bool is_callers_;
  std::string fft_;
  std::map<std::pair<gpu::Kernel, bool>, ReadyKernel> kernels_;
};

}  // namespace

std::unique_ptr<gpu::Queue> make_queue(std::shared_ptr<Programs> programs, cl_command_queue given,
                                       const std::string &fft) {
  return std::make_unique<OpenClQueue>(std::move(programs), given, fft);
}

}  // namespace gpuimg::opencl
