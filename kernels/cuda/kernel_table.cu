// Compiles kernels/common as CUDA, the solver once for each precision.
#include "kernels/cuda/kernel_table.hpp"
#include "kernels/cuda/prelude.cuh"

namespace {

#include "kernels/common/parameters.h"

#include "kernels/common/samples.cl"
#include "kernels/common/thinning.cl"

#include "kernels/common/hysteresis.cl"

namespace single {
using real = float;
using real2 = float2;
#include "kernels/common/denoise.cl"
}  // namespace single

namespace twice {
using real = double;
using real2 = double2;
#include "kernels/common/denoise.cl"
}  // namespace twice

#define GPUIMG_ENTRY(name, family) \
  case gpuimg::gpu::Kernel::name:  \
    return reinterpret_cast<const void *>(name);

const void *single_entry(gpuimg::gpu::Kernel kernel) {
  using namespace single;
  switch (kernel) { GPUIMG_KERNELS(GPUIMG_ENTRY) }
  return nullptr;
}

const void *double_entry(gpuimg::gpu::Kernel kernel) {
  using namespace twice;
  switch (kernel) { GPUIMG_KERNELS(GPUIMG_ENTRY) }
  return nullptr;
}

}  // namespace

const void *gpuimg::cuda::kernel_entry(gpu::Kernel kernel, bool f64) {
  return f64 ? double_entry(kernel) : single_entry(kernel);
}
