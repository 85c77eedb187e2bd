// Includes VkFFT with some of its calls diverted. Left alone, it prints build logs, sets the process's
// locale, drops the driver's error codes, takes the device's work-group limit for each kernel's, and leaks
// after most errors.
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

// Keeps the error for the caller of VkFFT.
cl_int noted(cl_int error, const char *action);

decltype(clGetDeviceInfo) get_device_info;
decltype(clEnqueueNDRangeKernel) launch;

// What these make belongs to the plan, until VkFFT releases it.
void *allocate(size_t count, size_t bytes);
decltype(clCreateProgramWithSource) create_program;
decltype(clCreateKernel) create_kernel;
decltype(clCreateBuffer) create_buffer;
decltype(clCreateCommandQueue) create_queue;
cl_int release(void *held);

}  // namespace gpuimg::opencl::hooks

#undef printf
#define printf gpuimg::opencl::hooks::print
#define setlocale gpuimg::opencl::hooks::set_locale
#define clBuildProgram gpuimg::opencl::hooks::build_program
#define clGetDeviceInfo gpuimg::opencl::hooks::get_device_info
#define clCreateProgramWithSource gpuimg::opencl::hooks::create_program
#define clCreateKernel gpuimg::opencl::hooks::create_kernel
#define clCreateBuffer gpuimg::opencl::hooks::create_buffer
#define clCreateCommandQueue gpuimg::opencl::hooks::create_queue
#define malloc(bytes) gpuimg::opencl::hooks::allocate(1, bytes)
#define calloc gpuimg::opencl::hooks::allocate
#define free gpuimg::opencl::hooks::release
#define clReleaseProgram gpuimg::opencl::hooks::release
#define clReleaseKernel gpuimg::opencl::hooks::release
#define clReleaseMemObject gpuimg::opencl::hooks::release
#define clReleaseCommandQueue gpuimg::opencl::hooks::release
#define clSetKernelArg(...) gpuimg::opencl::hooks::noted(clSetKernelArg(__VA_ARGS__), "set an argument")
#define clEnqueueNDRangeKernel gpuimg::opencl::hooks::launch
#define clEnqueueWriteBuffer(...) \
  gpuimg::opencl::hooks::noted(clEnqueueWriteBuffer(__VA_ARGS__), "copy to the device")
#define clEnqueueReadBuffer(...) \
  gpuimg::opencl::hooks::noted(clEnqueueReadBuffer(__VA_ARGS__), "copy from the device")
#define clFinish(queue) gpuimg::opencl::hooks::noted(clFinish(queue), "finish its work")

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
#undef clCreateCommandQueue
#undef malloc
#undef calloc
#undef free
#undef clReleaseProgram
#undef clReleaseKernel
#undef clReleaseMemObject
#undef clReleaseCommandQueue
#undef clSetKernelArg
#undef clEnqueueWriteBuffer
#undef clEnqueueReadBuffer
#undef clFinish
