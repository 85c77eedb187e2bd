// Compiles kernels/common as CUDA, the solver once for each precision.
#include "kernels/cuda/kernel_table.hpp"
#include "kernels/cuda/prelude.cuh"

namespace {

// Each file uses those before it.
// clang-format off
#include "interface/kernel_parameters.h"
#include "kernels/common/denoise/solver_parameters.h"
#include "kernels/common/pixels.cl"
#include "kernels/common/samples.cl"
#include "kernels/common/denoise/measure.cl"
#include "kernels/common/canny/tile_shape.h"
#include "kernels/common/canny/tile_bits.cl"
#include "kernels/common/canny/tile_labelling.cl"
#include "kernels/common/canny/tile_joining.cl"
#include "kernels/common/canny/thinning.cl"
#include "kernels/common/canny/thinning_half.cl"
#include "kernels/common/canny/gradients.cl"
#include "kernels/common/canny/integer_tiles.cl"
#include "kernels/common/canny/lattice.h"
#include "kernels/common/canny/real_rules.cl"
#include "kernels/common/canny/real_gradients.cl"
#include "kernels/common/canny/blur.cl"
#include "kernels/common/canny/real_tiles.cl"
// clang-format on

namespace single {
using real = float;
using real2 = float2;
// clang-format off
#include "kernels/common/denoise/solver_rules.cl"
#include "kernels/common/denoise/solver_planes.cl"
#include "kernels/common/denoise/stencil.cl"
// clang-format on
}  // namespace single

namespace twice {
using real = double;
using real2 = double2;
// clang-format off
#include "kernels/common/denoise/solver_rules.cl"
#include "kernels/common/denoise/solver_planes.cl"
#include "kernels/common/denoise/stencil.cl"
// clang-format on
}  // namespace twice

#define GPUIMG_ENTRY(name, family) \
  case gpuimg::gpu::Kernel::name:  \
    return reinterpret_cast<const void *>(name);

const void *single_entry(gpuimg::gpu::Kernel kernel) {
  using namespace single;
  switch (kernel) {
    GPUIMG_KERNELS(GPUIMG_ENTRY)
    default:
      return nullptr;
  }
}

const void *double_entry(gpuimg::gpu::Kernel kernel) {
  using namespace twice;
  switch (kernel) {
    GPUIMG_KERNELS(GPUIMG_ENTRY)
    default:
      return nullptr;
  }
}

}  // namespace

const void *gpuimg::cuda::kernel_entry(gpu::Kernel kernel, bool f64) {
  if (const void *entry = line_kernel_entry(kernel)) {
    return entry;
  }
  if (const void *entry = fused_kernel_entry(kernel)) {
    return entry;
  }
  if (const void *entry = stripe_kernel_entry(kernel)) {
    return entry;
  }
  return f64 ? double_entry(kernel) : single_entry(kernel);
}
