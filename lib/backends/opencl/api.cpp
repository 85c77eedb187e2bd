#include "backends/opencl/api.hpp"

namespace gpuimg::opencl {

std::string error_name(cl_int error) {
#define GPUIMG_NAME(code) \
  case code:              \
    return #code;
  switch (error) {
    GPUIMG_NAME(CL_DEVICE_NOT_FOUND)
    GPUIMG_NAME(CL_DEVICE_NOT_AVAILABLE)
    GPUIMG_NAME(CL_COMPILER_NOT_AVAILABLE)
    GPUIMG_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    GPUIMG_NAME(CL_OUT_OF_RESOURCES)
    GPUIMG_NAME(CL_OUT_OF_HOST_MEMORY)
    GPUIMG_NAME(CL_BUILD_PROGRAM_FAILURE)
    GPUIMG_NAME(CL_MAP_FAILURE)
    GPUIMG_NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET)
    GPUIMG_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    GPUIMG_NAME(CL_INVALID_VALUE)
    GPUIMG_NAME(CL_INVALID_PLATFORM)
    GPUIMG_NAME(CL_INVALID_DEVICE)
    GPUIMG_NAME(CL_INVALID_CONTEXT)
    GPUIMG_NAME(CL_INVALID_COMMAND_QUEUE)
    GPUIMG_NAME(CL_INVALID_MEM_OBJECT)
    GPUIMG_NAME(CL_INVALID_BINARY)
    GPUIMG_NAME(CL_INVALID_BUILD_OPTIONS)
    GPUIMG_NAME(CL_INVALID_PROGRAM_EXECUTABLE)
    GPUIMG_NAME(CL_INVALID_KERNEL_NAME)
    GPUIMG_NAME(CL_INVALID_ARG_SIZE)
    GPUIMG_NAME(CL_INVALID_KERNEL_ARGS)
    GPUIMG_NAME(CL_INVALID_WORK_GROUP_SIZE)
    GPUIMG_NAME(CL_INVALID_WORK_ITEM_SIZE)
    GPUIMG_NAME(CL_INVALID_OPERATION)
    GPUIMG_NAME(CL_INVALID_BUFFER_SIZE)
    GPUIMG_NAME(CL_INVALID_GLOBAL_WORK_SIZE)
    default:
      return join("error ", error);
  }
#undef GPUIMG_NAME
}

// CL_OUT_OF_RESOURCES is not among the memory errors: drivers give it for any launch that they cannot run.
void fail_call(cl_int error, const std::string &action) {
  if (error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY ||
      error == CL_INVALID_BUFFER_SIZE) {
    fail(GPUIMG_ERROR_MEMORY, "OpenCL failed to ", action, ": out of memory (", error_name(error),
         "); set a memory limit, or use another device");
  }
  fail(GPUIMG_ERROR_DEVICE, "OpenCL failed to ", action, ": ", error_name(error));
}

OwnedBuffer create_buffer(const char *action, cl_context context, size_t bytes, cl_mem_flags flags,
                          void *host) {
  cl_int error = CL_SUCCESS;
  OwnedBuffer buffer(clCreateBuffer(context, flags, bytes, host, &error));
  check(error == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : error, action);
  return buffer;
}

std::string trimmed(const std::string &text) {
  constexpr const char *kBlanks = " \t\r\n";
  const size_t first = text.find_first_not_of(kBlanks);
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(kBlanks) + 1 - first);
}

}  // namespace gpuimg::opencl
