#pragma once

#include "backends/gpu/driver.hpp"
#include "backends/opencl/devices.hpp"

namespace gpuimg::opencl {

// `fft` is one of fft_choices(). `device` and `cache` must outlive the driver.
std::unique_ptr<gpu::Driver> make_driver(const DeviceFacts &device, Cache &cache, const std::string &fft);

// The device of the caller's queue, or without one all those of the buffer's context.
std::vector<cl_device_id> devices_for(const View &in, const Stream &stream);

}  // namespace gpuimg::opencl
