#pragma once

#include "kernels/common/kernel_list.hpp"

namespace gpuimg::cuda {

// What cudaLaunchKernel takes for a kernel.
const void *kernel_entry(gpu::Kernel kernel, bool f64);
// Its parts for GPUIMG_FUSED_KERNELS and GPUIMG_LINE_KERNELS; null for any other.
const void *fused_kernel_entry(gpu::Kernel kernel);
const void *line_kernel_entry(gpu::Kernel kernel);

}  // namespace gpuimg::cuda
