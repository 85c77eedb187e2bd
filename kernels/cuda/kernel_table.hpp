#pragma once

#include "kernels/common/kernel_list.hpp"

namespace gpuimg::cuda {

// What cudaLaunchKernel takes for a kernel.
const void *kernel_entry(gpu::Kernel kernel, bool f64);
// Its parts for the lists of those names; null for any other kernel.
const void *fused_kernel_entry(gpu::Kernel kernel);
const void *line_kernel_entry(gpu::Kernel kernel);
const void *stripe_kernel_entry(gpu::Kernel kernel);

}  // namespace gpuimg::cuda
