// Compiles the fused steps of the solver as CUDA. They exist only in floats.
#include "kernels/cuda/kernel_table.hpp"
#include "kernels/cuda/prelude.cuh"

namespace {

using real = float;

// Each file uses those before it.
// clang-format off
#include "kernels/common/solver_parameters.h"
#include "kernels/common/solver_rules.cl"
#include "kernels/common/butterflies.cl"
#include "kernels/common/line_fft.cl"
#include "kernels/common/slab_stencil.cl"
#include "kernels/common/fused_rows.cl"
#include "kernels/common/fused_columns.cl"
#include "kernels/common/recursive_columns.cl"
// clang-format on

}  // namespace

#define GPUIMG_ENTRY(name, program) \
  case gpu::Kernel::name:           \
    return reinterpret_cast<const void *>(name);

const void *gpuimg::cuda::fused_kernel_entry(gpu::Kernel kernel) {
  switch (kernel) {
    GPUIMG_FUSED_KERNELS(GPUIMG_ENTRY)
    default:
      return nullptr;
  }
}
