#include "runtime/placement.hpp"

#include "runtime/device_list.hpp"

namespace gpuimg {

Placement::Placement(Context &context, const Workload &workload, const CallSettings &call, const View &in,
                     Report &report)
    : context_(context), report_(report), on_host_(in.memory == Memory::host) {
  const std::vector<DeviceName> requested = context.requested_devices(call.device);
  automatic_ = requested.empty();
  if (!on_host_) {
    const std::string backend = in.memory == Memory::cuda ? "cuda" : "opencl";
    device_ = {backend, require_backend(backend).owner(in, call.stream)};
    reason_ = "the image is in its memory";
    check_argument(automatic_ || requested == std::vector{device_}, "the image is in the memory of ",
                   device_.id());
    report.only_enqueued = call.stream.given;
  } else if (!automatic_) {
    device_ = requested[0];
    reason_ = "it was asked for";
  } else {
    reason_ = "the job is small";
    if (workload.planes * workload.pixels * workload.steps > 1e9 && !list_backend("cuda").devices.empty()) {
      device_ = {"cuda", 0};
      reason_ = "the job is large";
    }
  }
  describe();
}

Device &Placement::reader() {
  return context_.device(on_host_ ? DeviceName{} : device_);
}

void Placement::run(const View &in, const View &out, Progress &progress, const Task &task) {
  Device &device = context_.device(device_);
  const Stopwatch stopwatch;
  SliceTally tally(progress);
  task(device, in, out, tally);
  report_.numbers["compute_ms"] += stopwatch.ms();
}

void Placement::describe() {
  report_.texts["device_name"] = require_device(device_).name;
  report_.texts["device"] = device_.id();
  report_.texts["reason"] = reason_;
}

}  // namespace gpuimg
