// Compiles the kernels that read lines of text as CUDA.
#include <cuda_pipeline_primitives.h>

#include "kernels/cuda/kernel_table.hpp"
#include "kernels/cuda/prelude.cuh"

namespace {

// Each file uses those before it.
// clang-format off
#include "interface/kernel_parameters.h"
#include "interface/line_parameters.h"
#include "kernels/common/ocr/lstm_shapes.h"
#include "kernels/common/ocr/line_rules.h"
#include "kernels/common/ocr/lstm_cell.cl"
#include "kernels/common/ocr/strips.cl"
#include "kernels/common/ocr/labels.cl"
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
