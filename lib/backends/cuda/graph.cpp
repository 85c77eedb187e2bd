#include "backends/cuda/graph.hpp"

#include "backends/cuda/check.hpp"

namespace gpuimg::cuda {
namespace {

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

#if CUDART_VERSION >= 12030
cudaError_t add_early_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to) {
  const cudaGraphEdgeData edge{.from_port = cudaGraphKernelNodePortProgrammatic,
                               .type = cudaGraphDependencyTypeProgrammatic};
#if CUDART_VERSION >= 13000
  return cudaGraphAddDependencies(graph, &from, &to, &edge, 1);
#else
  return cudaGraphAddDependencies_v2(graph, &from, &to, &edge, 1);
#endif
}
#else
cudaError_t add_early_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to) {
  return cudaGraphAddDependencies(graph, &from, &to, 1);
}
#endif

}  // namespace

bool graphs_can_start_early() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "ask for the driver's version");
  return std::min(driver, CUDART_VERSION) >= 12030;
}

KernelChain::KernelChain() {
  cudaGraph_t graph = nullptr;
  check(cudaGraphCreate(&graph, 0), "create a graph");
  graph_.reset(graph);
}

void KernelChain::append(const cudaKernelNodeParams &kernel, bool starts_early) {
  cudaGraphNode_t node = nullptr;
  const bool awaits_end = last_ != nullptr && !starts_early;
  check(
      cudaGraphAddKernelNode(&node, graph_.get(), awaits_end ? &last_ : nullptr, awaits_end ? 1 : 0, &kernel),
      "add a kernel to a graph");
  if (last_ != nullptr && starts_early) {
    check(add_early_edge(graph_.get(), last_, node), "add a kernel to a graph");
  }
  last_ = node;
}

std::unique_ptr<gpu::Recording> KernelChain::instantiate(cudaStream_t stream) const {
  return std::make_unique<Graph>(graph_.get(), stream);
}

}  // namespace gpuimg::cuda
