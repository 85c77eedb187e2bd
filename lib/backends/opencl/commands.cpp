#include "backends/opencl/commands.hpp"

namespace gpuimg::opencl {
namespace {

OwnedQueue open_queue(const Programs &programs, cl_command_queue given) {
  if (given == nullptr) {
    return create<OwnedQueue>("create a queue", clCreateCommandQueue, programs.context(),
                              programs.device().id, 0);
  }
  check(clRetainCommandQueue(given), "retain the queue");
  return OwnedQueue(given);
}

}  // namespace

Commands::Commands(const Programs &programs, cl_command_queue given)
    : queue_(open_queue(programs, given)), keeps_events_(!programs.device().is_unwatched) {}

void Commands::submit() {
  check(clFlush(queue_.get()), "submit its work");
  check_ended();
}

void Commands::finish() {
  check(clFinish(queue_.get()), "finish its work");
  check_ended();
}

void Commands::make_room() {
  constexpr size_t kUsualEvents = 256;
  if (unchecked_.size() >= kUsualEvents) {
    check_ended();
  }
}

// The queue runs in order, so the kernels that have ended come first.
void Commands::check_ended() {
  while (!unchecked_.empty()) {
    const auto status =
        query<cl_int>(clGetEventInfo, unchecked_.front().event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status > CL_COMPLETE) {
      return;
    }
    const char *name = unchecked_.front().name;
    unchecked_.pop_front();
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY) {
      fail_call(status, join("run the kernel ", name));
    }
    if (status < CL_COMPLETE) {
      fail(GPUIMG_ERROR_DEVICE, "the OpenCL driver stopped the kernel ", name, " (", error_name(status),
           "), perhaps for taking too long; run `gpuimg tune`, which fits launches to the device's speed, or "
           "use "
           "another device");
    }
  }
}

}  // namespace gpuimg::opencl
