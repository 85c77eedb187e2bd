#define CL_TARGET_OPENCL_VERSION 110
#include <CL/cl.h>

#include <atomic>

#include "faults/drivers/injection.hpp"

const char *const drivers::kBackend = "opencl";

namespace {

cl_int verdict(const char *function, cl_int /*type*/) {
  return drivers::injector().verdict(function, CL_OUT_OF_HOST_MEMORY, CL_INVALID_OPERATION);
}

std::atomic<bool> has_new_event = false;

// For the functions that return a handle or a pointer, and their error code through the last argument.
template <class Function, class... Arguments>
auto create(const char *name, int handles_made, Function function, Arguments... arguments) {
  const cl_int code = verdict(name, CL_SUCCESS);
  if (cl_int *error = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...))) {
    *error = code;
  }
  const auto made = code == CL_SUCCESS ? function(arguments...) : nullptr;
  drivers::injector().count(made != nullptr ? handles_made : 0, CL_SUCCESS);
  return made;
}

}  // namespace

#define CREATES(f, parameters, handles_made)                          \
  DEFINE(f, parameters) {                                             \
    return create(#f, handles_made, REAL(f), ARGUMENTS_##parameters); \
  }
// The last argument may ask for an event.
#define ENQUEUES(f)                                                                                    \
  DEFINE(f, 9) {                                                                                       \
    has_new_event = true;                                                                              \
    const cl_int code = verdict(#f, CL_SUCCESS);                                                       \
    return code != CL_SUCCESS ? code : drivers::injector().count(a8 != nullptr, REAL(f)(ARGUMENTS_9)); \
  }

CALLS(clGetPlatformIDs, 3)
CALLS(clGetPlatformInfo, 5)
CALLS(clGetDeviceIDs, 5)
CALLS(clGetDeviceInfo, 5)
CALLS(clGetContextInfo, 5)
CALLS(clGetCommandQueueInfo, 5)
CALLS(clGetMemObjectInfo, 5)
CALLS(clGetProgramInfo, 5)
CALLS(clGetProgramBuildInfo, 6)
CALLS(clGetKernelWorkGroupInfo, 6)
CALLS(clBuildProgram, 6)
CALLS(clEnqueueUnmapMemObject, 6)
CALLS(clFlush, 1)
WAITS(clFinish)
ENQUEUES(clEnqueueWriteBuffer)
ENQUEUES(clEnqueueReadBuffer)
ENQUEUES(clEnqueueNDRangeKernel)
CREATES(clCreateContext, 6, 1)
CREATES(clCreateCommandQueue, 4, 1)
CREATES(clCreateBuffer, 5, 1)
CREATES(clCreateProgramWithSource, 5, 1)
CREATES(clCreateProgramWithBinary, 7, 1)
CREATES(clCreateKernel, 3, 1)
MAKES(clRetainContext, 1)
MAKES(clRetainCommandQueue, 1)
RELEASES(clReleaseContext)
RELEASES(clReleaseCommandQueue)
RELEASES(clReleaseMemObject)
RELEASES(clReleaseProgram)
RELEASES(clReleaseKernel)
RELEASES(clReleaseEvent)

DEFINE(clEnqueueMapBuffer, 10) {
  return create("clEnqueueMapBuffer", a8 != nullptr ? 1 : 0, REAL(clEnqueueMapBuffer), ARGUMENTS_10);
}

// Of the events that are asked about in a row, the first stands for them all.
DEFINE(clGetEventInfo, 5) {
  const cl_int code = has_new_event.exchange(false) ? verdict("clGetEventInfo", CL_SUCCESS) : CL_SUCCESS;
  return code != CL_SUCCESS ? code : REAL(clGetEventInfo)(ARGUMENTS_5);
}

// A kernel's first argument stands for them all.
DEFINE(clSetKernelArg, 4) {
  const cl_int code = a1 == 0 ? verdict("clSetKernelArg", CL_SUCCESS) : CL_SUCCESS;
  return code != CL_SUCCESS ? code : REAL(clSetKernelArg)(ARGUMENTS_4);
}
