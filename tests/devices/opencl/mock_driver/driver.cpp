// An OpenCL driver that passes for a GPU with memory of its own, and fails on request: see script.hpp.
// PoCL does the work. The platform and the device are ours; every other object is PoCL's, with our dispatch
// table in place of its own, so that the loader brings its calls here.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <set>

#include "devices/opencl/mock_driver/script.hpp"

namespace mock {
namespace {

constexpr cl_ulong kSmallLocalMemory = 16 << 10;
constexpr cl_ulong kSmallAllocation = 1 << 20;
constexpr size_t kSmallDeviceGroup = 256;
constexpr size_t kSmallKernelGroup = 16;

// How every object of a driver begins.
struct Object {
  const cl_icd_dispatch *dispatch;
};

cl_icd_dispatch pocl;
cl_icd_dispatch table;
cl_device_id pocl_device;
Object platform_object{&table};
Object device_object{&table};
auto *const the_platform = reinterpret_cast<cl_platform_id>(&platform_object);
auto *const the_device = reinterpret_cast<cl_device_id>(&device_object);

template <class Handle>
Handle adopt(Handle handle) {
  if (handle != nullptr) {
    reinterpret_cast<Object *>(handle)->dispatch = &table;
  }
  return handle;
}

std::nullptr_t refuse(cl_int *error, cl_int code) {
  if (error != nullptr) {
    *error = code;
  }
  return nullptr;
}

// Where a clGetInfo function puts its answer.
struct Reply {
  size_t room;
  void *to;
  size_t *size;

  [[nodiscard]] cl_int bytes(const void *from, size_t count) const {
    if (to != nullptr && room < count) {
      return CL_INVALID_VALUE;
    }
    if (to != nullptr) {
      std::memcpy(to, from, count);
    }
    if (size != nullptr) {
      *size = count;
    }
    return CL_SUCCESS;
  }
  [[nodiscard]] cl_int text(const std::string &from) const { return bytes(from.c_str(), from.size() + 1); }
  template <class T>
  [[nodiscard]] cl_int value(T from) const {
    return bytes(&from, sizeof(T));  // NOLINT(bugprone-sizeof-expression): T may be a handle
  }
};

cl_int platform_info(cl_platform_id /*platform*/, cl_platform_info name, size_t room, void *to,
                     size_t *size) {
  const Reply reply{room, to, size};
  switch (name) {
    case CL_PLATFORM_EXTENSIONS:
      return reply.text("cl_khr_icd");
    case CL_PLATFORM_VERSION:
      return reply.text("OpenCL 1.2 mock");
    case CL_PLATFORM_PROFILE:
      return reply.text("FULL_PROFILE");
    default:
      return reply.text("Mock");
  }
}

cl_int device_ids(cl_platform_id /*platform*/, cl_device_type type, cl_uint room, cl_device_id *to,
                  cl_uint *count) {
  if (fault("crash")) {
    std::raise(SIGSEGV);
  }
  if (fault("listing")) {
    return CL_OUT_OF_RESOURCES;
  }
  const bool found = (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)) != 0;
  if (found && room > 0) {
    *to = the_device;
  }
  if (count != nullptr) {
    *count = found ? 1 : 0;
  }
  return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

std::optional<cl_int> small_device_info(cl_device_info name, const Reply &reply) {
  switch (name) {
    case CL_DEVICE_VERSION:
      return reply.text("OpenCL 1.1 mock");
    case CL_DEVICE_EXTENSIONS:
      return reply.text("cl_khr_byte_addressable_store");
    case CL_DEVICE_LOCAL_MEM_SIZE:
      return reply.value(kSmallLocalMemory);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
      return reply.value(kSmallAllocation);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      return reply.value(kSmallDeviceGroup);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return reply.value(std::array{kSmallDeviceGroup, kSmallDeviceGroup, kSmallDeviceGroup});
    default:
      return std::nullopt;
  }
}

cl_int device_info(cl_device_id /*device*/, cl_device_info name, size_t room, void *to, size_t *size) {
  const Reply reply{room, to, size};
  if (const auto result = is_small() ? small_device_info(name, reply) : std::nullopt) {
    return *result;
  }
  switch (name) {
    case CL_DEVICE_NAME:
      return reply.text(setting("GPUIMG_MOCK_NAME", "Mock GPU"));
    case CL_DRIVER_VERSION:
      return reply.text(setting("GPUIMG_MOCK_VERSION", "1.0"));
    case CL_DEVICE_TYPE:
      return reply.value(cl_device_type{CL_DEVICE_TYPE_GPU});
    case CL_DEVICE_MAX_COMPUTE_UNITS:
      return reply.value(cl_uint{2});
    case CL_DEVICE_PLATFORM:
      return reply.value(the_platform);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
      return reply.value(cl_bool{CL_FALSE});
    default:
      return pocl.clGetDeviceInfo(pocl_device, name, room, to, size);
  }
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host, cl_int *error) {
  if (is_due("memory")) {
    return refuse(error, CL_MEM_OBJECT_ALLOCATION_FAILURE);
  }
  if (is_small() && bytes > kSmallAllocation) {
    return refuse(error, CL_INVALID_BUFFER_SIZE);
  }
  if (!memory().take(bytes)) {
    return refuse(error, CL_MEM_OBJECT_ALLOCATION_FAILURE);
  }
  cl_mem buffer = pocl.clCreateBuffer(context, flags, bytes, host, error);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the callback's data is the size
  void *size = reinterpret_cast<void *>(bytes);
  pocl.clSetMemObjectDestructorCallback(
      buffer, [](cl_mem, void *freed) { memory().give_back(reinterpret_cast<size_t>(freed)); }, size);
  return adopt(buffer);
}

cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool /*blocking*/, size_t offset, size_t bytes,
                   void *to, cl_uint waits, const cl_event *events, cl_event *event) {
  const cl_int error =
      pocl.clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, bytes, to, waits, events, event);
  if (event != nullptr && error == CL_SUCCESS) {
    adopt(*event);
  }
  if (fault("pixels")) {
    for (size_t i = 0; i < bytes; i += 7) {
      static_cast<unsigned char *>(to)[i] ^= 0xffU;
    }
  }
  return error;
}

cl_program program_from_source(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                               cl_int *error) {
  std::string source = is_small() ? "#define double this_device_has_no_doubles\n" : "";
  for (cl_uint i = 0; i < count; ++i) {
    source.append(texts[i], lengths != nullptr && lengths[i] > 0 ? lengths[i] : std::strlen(texts[i]));
  }
  const char *text = source.c_str();
  return adopt(pocl.clCreateProgramWithSource(context, 1, &text, nullptr, error));
}

cl_program program_from_binary(cl_context context, cl_uint /*count*/, const cl_device_id * /*devices*/,
                               const size_t *sizes, const unsigned char **binaries, cl_int *status,
                               cl_int *error) {
  if (fault("binary")) {
    return refuse(error, CL_INVALID_BINARY);
  }
  return adopt(pocl.clCreateProgramWithBinary(context, 1, &pocl_device, sizes, binaries, status, error));
}

bool fails_to_build(cl_program program) {
  size_t size = 0;
  pocl.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &size);
  std::string source(size, '\0');
  pocl.clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source.data(), nullptr);
  const std::optional<std::string> text = fault("build");
  return text && source.find(*text) != std::string::npos;
}

cl_int build_program(cl_program program, cl_uint /*count*/, const cl_device_id * /*devices*/,
                     const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *data) {
  return fails_to_build(program) ? CL_BUILD_PROGRAM_FAILURE
                                 : pocl.clBuildProgram(program, 1, &pocl_device, options, notify, data);
}

cl_int build_info(cl_program program, cl_device_id /*device*/, cl_program_build_info name, size_t room,
                  void *to, size_t *size) {
  return name == CL_PROGRAM_BUILD_LOG && fails_to_build(program)
             ? Reply{room, to, size}.text("error: the mock compiler gives up")
             : pocl.clGetProgramBuildInfo(program, pocl_device, name, room, to, size);
}

cl_int group_info(cl_kernel kernel, cl_device_id /*device*/, cl_kernel_work_group_info name, size_t room,
                  void *to, size_t *size) {
  return name == CL_KERNEL_WORK_GROUP_SIZE && is_small()
             ? Reply{room, to, size}.value(kSmallKernelGroup)
             : pocl.clGetKernelWorkGroupInfo(kernel, pocl_device, name, room, to, size);
}

// The events of the kernels that were stopped. They are never released, so that no other gets their address.
class Stopped {
 public:
  void add(cl_event event) {
    pocl.clRetainEvent(event);
    const std::lock_guard lock(mutex_);
    events_.insert(adopt(event));
  }

  bool contains(cl_event event) {
    const std::lock_guard lock(mutex_);
    return events_.contains(event);
  }

 private:
  std::mutex mutex_;
  std::set<cl_event> events_;
};

Stopped &stopped() {
  static auto *const instance = new Stopped;
  return *instance;
}

bool takes_too_long(size_t groups) {
  const std::optional<std::string> most = fault("patience");
  return most && groups > std::stoul(*most);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
              const size_t *global, const size_t *local, cl_uint waits, const cl_event *events,
              cl_event *event) {
  size_t group = 1;
  for (cl_uint i = 0; local != nullptr && i < dimensions; ++i) {
    group *= local[i];
  }
  cl_ulong local_memory = 0;
  group_info(kernel, the_device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_memory, &local_memory, nullptr);
  if (is_small() && group > kSmallKernelGroup) {
    return CL_INVALID_WORK_GROUP_SIZE;
  }
  if (is_due("launch") || (is_small() && local_memory > kSmallLocalMemory)) {
    return CL_OUT_OF_RESOURCES;
  }
  if (is_due("launch-memory")) {
    return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  }
  if (is_due("watchdog") || (dimensions == 1 && local != nullptr && takes_too_long(global[0] / group))) {
    const cl_int error = pocl.clEnqueueMarkerWithWaitList(queue, waits, events, event);
    if (event != nullptr && error == CL_SUCCESS) {
      stopped().add(*event);
    }
    return error;
  }
  return pocl.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, events, event);
}

// A query of PoCL's, but with our device as the answer to `DeviceQuery`.
template <auto Entry, cl_uint DeviceQuery, class Handle>
cl_int info_with_our_device(Handle handle, cl_uint name, size_t room, void *to, size_t *size) {
  return name == DeviceQuery ? Reply{room, to, size}.value(the_device)
                             : (pocl.*Entry)(handle, name, room, to, size);
}

void fill_table() {
  table = pocl;
  table.clGetPlatformInfo = platform_info;
  table.clGetDeviceIDs = device_ids;
  table.clGetDeviceInfo = device_info;
  table.clRetainDevice = table.clReleaseDevice = [](cl_device_id) { return CL_SUCCESS; };
  table.clCreateContext = [](auto, auto, auto, auto notify, auto data, auto error) {
    return adopt(pocl.clCreateContext(nullptr, 1, &pocl_device, notify, data, error));
  };
  table.clCreateCommandQueue = [](auto context, auto, auto properties, auto error) {
    return adopt(pocl.clCreateCommandQueue(context, pocl_device, properties, error));
  };
  table.clCreateKernel = [](auto... arguments) { return adopt(pocl.clCreateKernel(arguments...)); };
  table.clGetContextInfo = info_with_our_device<&cl_icd_dispatch::clGetContextInfo, CL_CONTEXT_DEVICES>;
  table.clGetCommandQueueInfo =
      info_with_our_device<&cl_icd_dispatch::clGetCommandQueueInfo, CL_QUEUE_DEVICE>;
  table.clGetProgramInfo = info_with_our_device<&cl_icd_dispatch::clGetProgramInfo, CL_PROGRAM_DEVICES>;
  table.clCreateBuffer = create_buffer;
  table.clEnqueueReadBuffer = read_buffer;
  table.clGetEventInfo = [](auto event, auto name, auto room, auto to, auto size) {
    return name == CL_EVENT_COMMAND_EXECUTION_STATUS && (fault("abort") || stopped().contains(event))
               ? Reply{room, to, size}.value(CL_OUT_OF_RESOURCES)
               : pocl.clGetEventInfo(event, name, room, to, size);
  };
  table.clCreateProgramWithSource = program_from_source;
  table.clCreateProgramWithBinary = program_from_binary;
  table.clBuildProgram = build_program;
  table.clGetProgramBuildInfo = build_info;
  table.clGetKernelWorkGroupInfo = group_info;
  table.clEnqueueNDRangeKernel = launch;
}

bool connect_to_pocl() {
  void *library = dlopen(GPUIMG_POCL_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  const auto find = reinterpret_cast<void *(*)(const char *)>(
      library != nullptr ? dlsym(library, "clGetExtensionFunctionAddress") : nullptr);
  const auto list = reinterpret_cast<decltype(&clGetPlatformIDs)>(
      find != nullptr ? find("clIcdGetPlatformIDsKHR") : nullptr);
  cl_platform_id platform = nullptr;
  if (list == nullptr || list(1, &platform, nullptr) != CL_SUCCESS) {
    return false;
  }
  pocl = *reinterpret_cast<Object *>(platform)->dispatch;
  fill_table();
  return pocl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &pocl_device, nullptr) == CL_SUCCESS;
}

cl_int platform_ids(cl_uint room, cl_platform_id *to, cl_uint *count) {
  static const bool connected = connect_to_pocl();
  if (connected && room > 0) {
    *to = the_platform;
  }
  if (count != nullptr) {
    *count = connected ? 1 : 0;
  }
  return connected ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

}  // namespace
}  // namespace mock

extern "C" __attribute__((visibility("default"))) void *clGetExtensionFunctionAddress(const char *name) {
  if (std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0) {
    return reinterpret_cast<void *>(mock::platform_ids);
  }
  return std::strcmp(name, "clGetPlatformInfo") == 0 ? reinterpret_cast<void *>(mock::platform_info)
                                                     : nullptr;
}
