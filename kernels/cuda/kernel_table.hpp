#pragma once

#include "backends/gpu/kernel_list.hpp"

namespace gpuimg::cuda {

// What cudaLaunchKernel takes for a kernel.
const void *kernel_entry(gpu::Kernel kernel, bool f64);
// Its part for GPUIMG_LINE_KERNELS; null for any other.
const void *line_kernel_entry(gpu::Kernel kernel);

}  // namespace gpuimg::cuda
