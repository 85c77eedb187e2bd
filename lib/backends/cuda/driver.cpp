#include "backends/cuda/driver.hpp"

#include <array>
#include <atomic>
#include <chrono>
#include <thread>

#include "backends/cuda/current_device.hpp"
#include "backends/cuda/queue.hpp"

namespace gpuimg::cuda {
namespace {

// The unique id of a stream. None for a stream that is being captured, since the query would invalidate the
// capture.
std::optional<uint64_t> serial_of([[maybe_unused]] cudaStream_t stream) {
#if CUDART_VERSION >= 12000
  if (stream != cudaStreamLegacy && !is_capturing(stream)) {
    unsigned long long serial = 0;
    check(cudaStreamGetId(stream, &serial), "use the stream");
    return serial;
  }
#endif
  return std::nullopt;
}

class CudaDriver : public gpu::Driver {
 public:
  explicit CudaDriver(int index) : index_(index) {
    const CurrentDevice current(index);
    size_t free = 0;
    size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "start the card");
    most_free_ = static_cast<int64_t>(free);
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

  // Free memory may have grown since the last query, which is too slow to repeat on every call.
  [[nodiscard]] gpu::DeviceLimits limits() override {
    constexpr auto kInterval = std::chrono::milliseconds(100);
    if (most_free_ < limits_.max_allocation / 2 && Clock::now() - asked_at_.load() > kInterval) {
      asked_at_ = Clock::now();
      const CurrentDevice current(index_);
      most_free_ = std::max<int64_t>(most_free_, free_memory());
    }
    gpu::DeviceLimits limits = limits_;
    limits.memory = most_free_;
    return limits;
  }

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
    // cudaStreamPerThread is one handle, but a different stream in each thread.
    const bool per_thread = handle == cudaStreamPerThread;
    return {handle.value_or(nullptr),
            per_thread ? std::hash<std::thread::id>()(std::this_thread::get_id()) : 0,
            handle ? serial_of(*handle) : std::nullopt};
  }

  std::unique_ptr<gpu::Queue> create_queue(const View &in, const Stream &stream) override {
    return make_queue(stream_for(in, stream));
  }

 private:
  using Clock = std::chrono::steady_clock;

  // Device memory without a stream goes to the default stream, behind whatever filled it there.
  static std::optional<cudaStream_t> stream_for(const View &in, const Stream &stream) {
    if (in.memory == Memory::host) {
      return std::nullopt;
    }
    return stream.handle != nullptr ? static_cast<cudaStream_t>(stream.handle) : cudaStreamLegacy;
  }

  int index_;
  gpu::DeviceLimits limits_;
  std::atomic<int64_t> most_free_;
  std::atomic<Clock::time_point> asked_at_ = Clock::now();
};

// -1 for an address that no card can reach. The runtime's look-up would wake card 0 and make it current.
int device_at(const View &view, int64_t offset) {
  static auto *const look_up = driver_function<decltype(cuPointerGetAttributes)>("cuPointerGetAttributes");
  unsigned type = 0;
  int device = -1;
  std::array names = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  std::array<void *, 2> values = {&type, &device};
  check(look_up(names.size(), names.data(), values.data(), reinterpret_cast<CUdeviceptr>(view.data) + offset),
        "look up a pointer");
  return type == 0 ? -1 : device;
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
