#pragma once

#include <cuda_runtime_api.h>

#include "backends/gpu/driver.hpp"
#include "core/owned.hpp"

namespace gpuimg::cuda {

// Whether a graph can hold a kernel that starts while the one before it ends.
bool graphs_can_start_early();

// Kernels that run one after another. It is built node by node, because while a stream is being captured,
// cudaDeviceSynchronize fails in every thread of the program.
class KernelChain {
 public:
  KernelChain();

  void append(const cudaKernelNodeParams &kernel, bool starts_early);
  [[nodiscard]] std::unique_ptr<gpu::Recording> instantiate(cudaStream_t stream) const;

 private:
  Owned<cudaGraph_t, cudaGraphDestroy> graph_;
  cudaGraphNode_t last_ = nullptr;
};

}  // namespace gpuimg::cuda
