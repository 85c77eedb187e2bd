#pragma once

#include <deque>

#include "backends/opencl/programs.hpp"

namespace gpuimg::opencl {

// A command queue that knows how its kernels ended. clFinish need not report one that a watchdog stopped;
// only its event does.
class Commands {
 public:
  // Retains `given`, or makes a queue if that is null.
  Commands(const Programs &programs, cl_command_queue given);

  [[nodiscard]] cl_command_queue queue() const { return queue_.get(); }

  // `enqueue` takes the address for an event, which may be null, and gives OpenCL's error, as this does.
  // `name` must outlive the queue.
  template <class Enqueue>
  cl_int launch(const char *name, const Enqueue &enqueue) {
    if (!keeps_events_) {
      return enqueue(nullptr);
    }
    make_room();
    cl_event handle = nullptr;
    const cl_int error = enqueue(&handle);
    if (OwnedEvent event(handle); event) {
      unchecked_.push_back({std::move(event), name});
    }
    return error;
  }

  // These two fail if a kernel has been stopped.
  void submit();
  void finish();

 private:
  struct Launched {
    OwnedEvent event;
    const char *name;
  };

  void make_room();
  void check_ended();

  OwnedQueue queue_;
  bool keeps_events_;
  std::deque<Launched> unchecked_;
};

}  // namespace gpuimg::opencl
