// The OpenCL 1.1 host API, with owners for its handles and one way to check its calls.
#pragma once

#define CL_TARGET_OPENCL_VERSION 110
#define CL_SILENCE_DEPRECATION
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

#include <memory>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/owned.hpp"

namespace gpuimg::opencl {

using OwnedContext = Owned<cl_context, clReleaseContext>;
using OwnedQueue = Owned<cl_command_queue, clReleaseCommandQueue>;
using OwnedBuffer = Owned<cl_mem, clReleaseMemObject>;
using OwnedProgram = Owned<cl_program, clReleaseProgram>;
using OwnedKernel = Owned<cl_kernel, clReleaseKernel>;
using OwnedEvent = Owned<cl_event, clReleaseEvent>;

std::string error_name(cl_int error);

// `action` completes "OpenCL failed to ...".
[[noreturn]] void fail_call(cl_int error, const std::string &action);

inline void check(cl_int error, const char *action) {
  if (error != CL_SUCCESS) {
    fail_call(error, action);
  }
}

// Calls a clCreate function, whose last argument takes the error.
template <class Owner, class Function, class... Arguments>
Owner create(const char *action, Function function, Arguments... arguments) {
  cl_int error = CL_SUCCESS;
  Owner owner(function(arguments..., &error));
  check(error, action);
  return owner;
}

// `action` is as for check.
OwnedBuffer create_buffer(const char *action, cl_context context, size_t bytes,
                          cl_mem_flags flags = CL_MEM_READ_WRITE, void *host = nullptr);

// These three call a clGetInfo function with its leading arguments.
template <class T, class Function, class... Arguments>
T query(Function function, Arguments... arguments) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a handle
  check(function(arguments..., sizeof(T), &value, nullptr), "answer a query");
  return value;
}

template <class T, class Function, class... Arguments>
std::vector<T> query_list(Function function, Arguments... arguments) {
  size_t bytes = 0;
  check(function(arguments..., 0, nullptr, &bytes), "answer a query");
  std::vector<T> values(bytes / sizeof(T));  // NOLINT(bugprone-sizeof-expression): T may be a handle
  if (!values.empty()) {
    check(function(arguments..., bytes, values.data(), nullptr), "answer a query");
  }
  return values;
}

// Without the blanks that drivers put around their texts.
std::string trimmed(const std::string &text);

template <class Function, class... Arguments>
std::string query_text(Function function, Arguments... arguments) {
  std::vector<char> text = query_list<char>(function, arguments...);
  text.push_back('\0');
  return trimmed(text.data());
}

}  // namespace gpuimg::opencl
