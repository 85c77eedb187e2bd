#pragma once

#include "backends/gpu/kernel_list.hpp"

namespace gpuimg::cuda {

// What cudaLaunchKernel takes for a kernel.
const void *kernel_entry(gpu::Kernel kernel, bool f64);

}  // namespace gpuimg::cuda
