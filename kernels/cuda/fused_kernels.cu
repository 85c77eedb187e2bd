// Compiles the fused steps of the solver as CUDA. They exist only in floats.
#include "kernels/cuda/kernel_table.hpp"
#include "kernels/cuda/prelude.cuh"

namespace {

using real = float;

// Each file uses those before it.
// clang-format off
#include "kernels/common/denoise/solver_parameters.h"
#include "kernels/common/denoise/solver_rules.cl"
#include "kernels/common/denoise/butterflies.cl"
#include "kernels/common/denoise/line_fft.cl"
#include "kernels/common/denoise/slab_stencil.cl"
#include "kernels/common/denoise/fused_rows.cl"
#include "kernels/common/denoise/fused_columns.cl"
#include "kernels/common/denoise/recursive_columns.cl"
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
