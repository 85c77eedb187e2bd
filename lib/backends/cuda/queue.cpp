#include "backends/cuda/queue.hpp"

#include <array>
#include <set>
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

// Always the most, since other threads launch the same kernel with other needs.
void allow_all_shared_memory(const void *entry) {
  int device = 0;
  int most = 0;
  cudaFuncAttributes attributes{};
  check(cudaGetDevice(&device), "name the card");
  check(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, device), "describe the card");
  check(cudaFuncGetAttributes(&attributes, entry), "load a kernel");
  check(cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             most - static_cast<int>(attributes.sharedSizeBytes)),
        "allow a kernel its shared memory");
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
    if (launch.local_bytes > 0 && widened_.insert(entry).second) {
      allow_all_shared_memory(entry);
    }
    check(cudaLaunchKernel(entry, blocks, threads, values.data(), launch.local_bytes, stream_),
          "launch a kernel");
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
  std::set<const void *> widened_;
};

}  // namespace

std::unique_ptr<gpu::Queue> make_queue(std::optional<cudaStream_t> stream) {
  return std::make_unique<CudaQueue>(stream);
}

}  // namespace gpuimg::cuda
