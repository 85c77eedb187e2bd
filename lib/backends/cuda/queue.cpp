#include "backends/cuda/queue.hpp"

#include <array>
#include <map>
#include <utility>

#include "backends/cuda/check.hpp"
#include "backends/cuda/fft.hpp"
#include "backends/parameters.hpp"
#include "kernels/cuda/kernel_table.hpp"

namespace gpuimg::cuda {
namespace {

constexpr size_t kMaxArguments = 16;

template <class Handle, cudaError_t (*Destroy)(Handle)>
struct Destroyer {
  void operator()(Handle handle) const { Destroy(handle); }
};

template <class Handle, cudaError_t (*Destroy)(Handle)>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Handle, Destroy>>;

using OwnedStream = Owned<cudaStream_t, cudaStreamDestroy>;
using OwnedGraph = Owned<cudaGraph_t, cudaGraphDestroy>;

OwnedStream create_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return OwnedStream(stream);
}

// Lets a kernel have all shared memory, and tells whether it can start early. The setting is the
// whole process's, so every thread asks for the same.
bool prepare_kernel(const void *entry) {
  constexpr int kFirstWithEarlyStart = 90;
  constexpr int kFirstToCaptureIt = 12030;
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "ask for the driver's version");
  int card = 0;
  int most = 0;
  cudaFuncAttributes kernel{};
  check(cudaGetDevice(&card), "name the card");
  check(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, card), "describe the card");
  check(cudaFuncGetAttributes(&kernel, entry), "load a kernel");
  check(cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             most - static_cast<int>(kernel.sharedSizeBytes)),
        "allow a kernel its shared memory");
  return kernel.ptxVersion >= kFirstWithEarlyStart && std::min(driver, CUDART_VERSION) >= kFirstToCaptureIt;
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

class Graph : public gpu::Recording {
 public:
  Graph(cudaGraph_t graph, cudaStream_t stream) : stream_(stream) {
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiateWithFlags(&executable, graph, 0), "instantiate a graph");
    executable_.reset(executable);
  }
  void replay() override { check(cudaGraphLaunch(executable_.get(), stream_), "launch a graph"); }

 private:
  cudaStream_t stream_;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

class CudaQueue : public gpu::Queue {
 public:
  explicit CudaQueue(std::optional<cudaStream_t> stream)
      : own_stream_(create_stream()), stream_(stream.value_or(own_stream_.get())) {}

  std::unique_ptr<gpu::DeviceBuffer> allocate(int64_t bytes) override {
    return std::make_unique<Allocation>(bytes);
  }

  void upload(const void *from, const gpu::DeviceBuffer &to, int64_t offset, int64_t bytes) override {
    check(cudaMemcpyAsync(static_cast<std::byte *>(to.handle()) + offset, from, bytes, cudaMemcpyHostToDevice,
                          stream_),
          "copy to the card");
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
    void *memory = nullptr;
    check(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable), "pin host memory");
    return {memory, cudaFreeHost};
  }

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
    if (launch.local_bytes > 0 && !can_start_early_.contains(entry)) {
      can_start_early_.emplace(entry, prepare_kernel(entry));
    }
    cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{
        blocks,  threads, static_cast<size_t>(launch.local_bytes),
        stream_, &early,  launch.starts_early && can_start_early_.at(entry) ? 1U : 0U};
    check(cudaLaunchKernelExC(&config, entry, values.data()), "launch a kernel");
  }

  std::unique_ptr<gpu::Fft> plan(const gpu::FftShape &shape) override { return plan_fft(shape, stream_); }

  // On our own stream, because the default stream cannot be captured and the caller's may be in use.
  std::unique_ptr<gpu::Recording> record(const std::function<void()> &enqueue) override {
    check(cudaStreamBeginCapture(own_stream_.get(), cudaStreamCaptureModeRelaxed), "begin a capture");
    cudaStream_t target = std::exchange(stream_, own_stream_.get());
    std::exception_ptr failure;
    try {
      enqueue();
    } catch (...) {
      failure = std::current_exception();
    }
    cudaGraph_t captured = nullptr;
    const cudaError_t ended = cudaStreamEndCapture(std::exchange(stream_, target), &captured);
    const OwnedGraph graph(captured);
    if (failure) {
      std::rethrow_exception(failure);
    }
    check(ended, "end a capture");
    return std::make_unique<Graph>(graph.get(), stream_);
  }

  void wait() override { check(cudaStreamSynchronize(stream_), "finish its work"); }

  bool is_captured() override {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(stream_, &status), "use the stream");
    return status != cudaStreamCaptureStatusNone;
  }

 private:
  OwnedStream own_stream_;
  cudaStream_t stream_;
  std::map<const void *, bool> can_start_early_;  // of the kernels that are prepared
};

}  // namespace

std::unique_ptr<gpu::Queue> make_queue(std::optional<cudaStream_t> stream) {
  return std::make_unique<CudaQueue>(stream);
}

}  // namespace gpuimg::cuda
