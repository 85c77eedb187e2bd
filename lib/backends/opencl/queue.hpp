#pragma once

#include "backends/gpu/driver.hpp"
#include "backends/opencl/programs.hpp"

namespace gpuimg::opencl {

// On the caller's queue, which it retains, or on a new one if that is null. `fft` is one of fft_choices().
std::unique_ptr<gpu::Queue> make_queue(std::shared_ptr<Programs> programs, cl_command_queue given,
                                       const std::string &fft);

}  // namespace gpuimg::opencl
