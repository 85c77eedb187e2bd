// Includes VkFFT with some of its calls diverted. Left alone, it prints build logs, sets the process's
// locale, drops the driver's error codes, and takes the device's work-group limit for each kernel's.
#pragma once

#include <memory.h>

#include <cinttypes>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "backends/opencl/api.hpp"

namespace gpuimg::opencl::hooks {

inline int print(const char * /*format*/, ...) {
  return 0;
}
inline char *set_locale(int /*category*/, const char * /*name*/) {
  return nullptr;
}
// create_program returns a program that is already built.
inline cl_int build_program(cl_program /*program*/, ...) {
  return CL_SUCCESS;
}

decltype(clGetDeviceInfo) get_device_info;
decltype(clCreateProgramWithSource) create_program;
decltype(clCreateKernel) create_kernel;
decltype(clCreateBuffer) create_buffer;
decltype(clEnqueueNDRangeKernel) enqueue_kernel;

}  // namespace gpuimg::opencl::hooks

#undef printf
#define printf gpuimg::opencl::hooks::print
#define setlocale gpuimg::opencl::hooks::set_locale
#define clBuildProgram gpuimg::opencl::hooks::build_program
#define clGetDeviceInfo gpuimg::opencl::hooks::get_device_info
#define clCreateProgramWithSource gpuimg::opencl::hooks::create_program
#define clCreateKernel gpuimg::opencl::hooks::create_kernel
#define clCreateBuffer gpuimg::opencl::hooks::create_buffer
#define clEnqueueNDRangeKernel gpuimg::opencl::hooks::enqueue_kernel

#define VKFFT_BACKEND 3
#include <vkFFT.h>

#undef printf
#undef setlocale
#undef clBuildProgram
#undef clGetDeviceInfo
#undef clCreateProgramWithSource
#undef clCreateKernel
#undef clCreateBuffer
#undef clEnqueueNDRangeKernel
