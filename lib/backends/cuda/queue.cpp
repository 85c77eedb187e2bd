#include "backends/cuda/queue.hpp"

#include <array>
#include <map>
#include <utility>

#include "backends/cuda/current_device.hpp"
#include "backends/cuda/fft.hpp"
#include "backends/cuda/graph.hpp"
#include "interface/parameters.hpp"
#include "kernels/cuda/kernel_table.hpp"

namespace gpuimg::cuda {
namespace {

constexpr size_t kMaxArguments = 16;

using OwnedStream = Owned<cudaStream_t, cudaStreamDestroy>;

OwnedStream create_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return OwnedStream(stream);
}

// Lets a kernel have all shared memory, and tells whether it can start early. The setting is the
// whole process's, so every thread asks for the same.
bool prepare_kernel(const void *entry) {
  constexpr int kFirstWithEarlyStart = 90;
  int most = 0;
  cudaFuncAttributes kernel{};
  check(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, current_card()),
        "describe the card");
  check(cudaFuncGetAttributes(&kernel, entry), "load a kernel");
  check(cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             most - static_cast<int>(kernel.sharedSizeBytes)),
        "allow a kernel its shared memory");
  return kernel.ptxVersion >= kFirstWithEarlyStart && graphs_can_start_early();
}

class Allocation : public gpu::DeviceBuffer {
 public:
  explicit Allocation(int64_t bytes) {
    void *memory = nullptr;
    check(cudaMalloc(&memory, bytes), "allocate memory");
    memory_.reset(memory);
  }
  [[nodiscard]] void *handle() const override { return memory_.get(); }

 private:
  Owned<void *, cudaFree> memory_;  // cudaFree waits for queued work
};

// On any thread, at any time.
void unpin(void *memory, int card) noexcept {
  try {
    const CurrentDevice current(card);
    cudaFreeHost(memory);
  } catch (...) {
    cudaFreeHost(memory);
  }
}

class CudaQueue : public gpu::Queue {
 public:
  explicit CudaQueue(std::optional<cudaStream_t> stream)
      : own_stream_(stream ? nullptr : create_stream()), stream_(stream.value_or(own_stream_.get())) {}

  std::unique_ptr<gpu::DeviceBuffer> allocate(int64_t bytes) override {
    return std::make_unique<Allocation>(bytes);
  }

  void start_upload(const void *from, const gpu::DeviceBuffer &to, int64_t offset, int64_t bytes) override {
    check(cudaMemcpyAsync(static_cast<std::byte *>(to.handle()) + offset, from, bytes, cudaMemcpyHostToDevice,
                          stream_),
          "copy to the card");
  }

  void upload(const void *from, const gpu::DeviceBuffer &to, int64_t offset, int64_t bytes) override {
    start_upload(from, to, offset, bytes);
    wait();
  }

  void download(const gpu::DeviceBuffer &from, void *to, int64_t bytes) override {
    check(cudaMemcpyAsync(to, from.handle(), bytes, cudaMemcpyDeviceToHost, stream_), "copy from the card");
    wait();
  }

  bool is_pageable(const void *host) override {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, host), "look up a pointer");
    return attributes.type == cudaMemoryTypeUnregistered;
  }

  std::shared_ptr<void> pin(int64_t bytes) override {
    const int card = current_card();
    void *memory = nullptr;
    check(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable), "pin host memory");
    return {memory, [card](void *pinned) { unpin(pinned, card); }};
  }

  // With unified addresses, which every 64-bit system has, a card reaches it at the host's address.
  void *handle_of_pinned(void *pinned) override { return pinned; }

  void launch(const gpu::Launch &launch, std::span<const gpu::Argument> arguments) override {
    std::array<void *, kMaxArguments> values{};
    for (size_t i = 0; i < arguments.size(); ++i) {
      values.at(i) = const_cast<void *>(arguments[i].value);
    }
    const bool tiled = launch.tiles > 0;
    const auto blocks =
        static_cast<unsigned>(tiled ? launch.tiles : divide_up(launch.threads, launch.group_size));
    const unsigned threads = tiled ? launch.tile_threads : launch.group_size;
    const void *entry = kernel_entry(launch.kernel, launch.f64);
    if ((launch.local_bytes > 0 || launch.starts_early) && !can_start_early_.contains(entry)) {
      can_start_early_.emplace(entry, prepare_kernel(entry));
    }
    const bool starts_early = launch.starts_early && can_start_early_.at(entry);
    const auto local_bytes = static_cast<unsigned>(launch.local_bytes);
    if (chain_ != nullptr) {
      chain_->append({const_cast<void *>(entry), blocks, threads, local_bytes, values.data()}, starts_early);
      return;
    }
    cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{blocks, threads, local_bytes, stream_, &early, starts_early ? 1U : 0U};
    check(cudaLaunchKernelExC(&config, entry, values.data()), "launch a kernel");
  }

  std::unique_ptr<gpu::Fft> plan(const gpu::FftShape &shape) override {
    return plan_fft(shape, *this, stream_);
  }

  std::unique_ptr<gpu::Recording> record(const std::function<void()> &enqueue) override {
    KernelChain chain;
    chain_ = &chain;
    try {
      enqueue();
    } catch (...) {
      chain_ = nullptr;
      throw;
    }
    chain_ = nullptr;
    return chain.instantiate(stream_);
  }

  void wait() override { check(cudaStreamSynchronize(stream_), "finish its work"); }

  bool is_captured() override { return is_capturing(stream_); }

 private:
  OwnedStream own_stream_;
  cudaStream_t stream_;
  KernelChain *chain_ = nullptr;                  // takes the launches during record()
  std::map<const void *, bool> can_start_early_;  // of the kernels that are prepared
};

}  // namespace

std::unique_ptr<gpu::Queue> make_queue(std::optional<cudaStream_t> stream) {
  return std::make_unique<CudaQueue>(stream);
}

bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &status), "use the stream");
  return status != cudaStreamCaptureStatusNone;
}

}  // namespace gpuimg::cuda
