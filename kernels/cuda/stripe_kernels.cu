// Compiles the kernels of the stripe treatments as CUDA.
#include "kernels/cuda/kernel_table.hpp"
#include "kernels/cuda/prelude.cuh"

namespace {

// Each file uses those before it.
// clang-format off
#include "interface/kernel_parameters.h"
#include "interface/stripe_parameters.h"
#include "kernels/common/pixels.cl"
#include "kernels/common/samples.cl"
#include "kernels/common/stripes/threads.cl"
#include "kernels/common/stripes/transfer.cl"
#include "kernels/common/stripes/planes.cl"
#include "kernels/common/stripes/objects.cl"
#include "kernels/common/stripes/lines.cl"
#include "kernels/common/stripes/shadows.cl"
// clang-format on

}  // namespace

#define GPUIMG_ENTRY(name, program)              \
  if (kernel == gpu::Kernel::name) {             \
    return reinterpret_cast<const void *>(name); \
  }

const void *gpuimg::cuda::stripe_kernel_entry(gpu::Kernel kernel) {
  GPUIMG_WORKBENCH_KERNELS(GPUIMG_ENTRY)
  return nullptr;
}
