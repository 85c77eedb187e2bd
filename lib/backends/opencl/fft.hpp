#pragma once

#include "backends/gpu/driver.hpp"
#include "backends/opencl/commands.hpp"

namespace gpuimg::opencl {

// Our own kernels for the sizes that they take, and the default library for all else.
constexpr const char *kFusedChoice = "fused";

// What may be chosen for a device, the default first; only one if GPUIMG_OPENCL_FFT names it.
std::vector<std::string> fft_choices(const DeviceFacts &device);

// By the chosen library, or by the other if that one refuses the shape, or else through complex numbers. A
// plan that gives wrong results counts as refused. The check runs on `own_commands`, since `commands` may be
// the caller's, which must not be waited for.
std::unique_ptr<gpu::Fft> plan_fft(const std::string &choice, const gpu::FftShape &shape,
                                   const Programs &programs, Commands &commands, Commands &own_commands);

// Whether the inverse undoes the forward transform. Waits for the queue, which is the plan's.
bool survives_round_trip(gpu::Fft &fft, const gpu::FftShape &shape, const Programs &programs,
                         Commands &commands);

// An image of one row, or a volume of one slice, is solved as two equal ones, and the solver amplifies any
// difference between them. Both libraries would round them differently, by transforming two real rows as one
// complex row.
inline bool may_have_twin_rows(const gpu::FftShape &shape) {
  return shape.height == 2 || shape.depth == 2;
}

// Returns null for a shape that it refuses.
using Planner = std::unique_ptr<gpu::Fft>(const gpu::FftShape &shape, const Programs &programs,
                                          Commands &commands);

Planner plan_vkfft;
// With few columns to a work-group. VkFFT 1.2 gets some sizes wrong otherwise where groups are small, such as
// 400 x 400 with 64 threads.
Planner plan_narrow_vkfft;
Planner plan_clfft;
Planner plan_through_complex;
// Transforms grids of width x height x depth complex numbers, without padding.
Planner plan_complex_vkfft;

}  // namespace gpuimg::opencl
