// Compiles the kernels that read lines of text as CUDA.
#include <cuda_pipeline_primitives.h>

#include "kernels/cuda/kernel_table.hpp"
#include "kernels/cuda/prelude.cuh"

namespace {

// Each file uses those before it.
// clang-format off
#include "kernels/common/parameters.h"
#include "kernels/common/line_parameters.h"
#include "kernels/common/lstm_shapes.h"
#include "kernels/common/line_rules.h"
#include "kernels/common/lstm_cell.cl"
#include "kernels/common/strips.cl"
#include "kernels/common/labels.cl"
#include "kernels/cuda/lstm.cuh"
// clang-format on

}  // namespace

#define GPUIMG_ENTRY(name, program)              \
  if (kernel == gpu::Kernel::name) {             \
    return reinterpret_cast<const void *>(name); \
  }

const void *gpuimg::cuda::line_kernel_entry(gpu::Kernel kernel) {
  GPUIMG_LINE_KERNELS(GPUIMG_ENTRY)
  return nullptr;
}
