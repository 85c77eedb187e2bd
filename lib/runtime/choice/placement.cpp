#include "runtime/choice/placement.hpp"

#include "runtime/choice/device_chooser.hpp"
#include "runtime/choice/profile_store.hpp"
#include "runtime/choice/spread.hpp"

namespace gpuimg {
namespace {

bool is_fault_of_device(gpuimg_status status) {
  return status != GPUIMG_ERROR_ARGUMENT && status != GPUIMG_ERROR_CANCELLED;
}

// Call inside a catch block.
[[noreturn]] void rethrow_naming(const DeviceName &name) {
  const Failure failure = current_failure();
  fail(failure.status, is_fault_of_device(failure.status) ? name.id() + ": " : "", failure.message);
}

}  // namespace

Placement::Placement(Context &context, const Workload &workload, const CallSettings &call, const View &in,
                     Report &report)
    : context_(context),
      workload_(workload),
      report_(report),
      on_host_(in.memory == Memory::host),
      devices_(context.requested_devices(call.device)),
      automatic_(on_host_ && devices_.empty()),
      reason_("it was asked for") {
  if (automatic_) {
    choose();
    return;
  }
  if (!on_host_) {
    const std::string backend = in.memory == Memory::cuda ? "cuda" : "opencl";
    const std::vector<DeviceName> owner = {{backend, context.backend(backend).owner(in, call.stream)}};
    // An image in device memory runs where it is. That overrides a default such as GPUIMG_DEVICE=cpu, but not
    // the call's own device.
    if (!devices_.empty() && devices_ != owner && !call.device.empty()) {
      fail(GPUIMG_ERROR_ARGUMENT, "the device is ", call.device, ", but the image is in the memory of ",
           owner[0].id());
    }
    devices_ = owner;
    reason_ = "the image is in its memory";
    report.only_enqueued = call.stream.given;
  }
  for (const DeviceName &name : devices_) {
    context.info(name);
    try {
      context.state<ProfileStore>().ensure(context, name, workload.operation, false);
    } catch (...) {
      rethrow_naming(name);
    }
  }
}

Device &Placement::reader() {
  return context_.device(on_host_ ? DeviceName{} : devices_[0]);
}

void Placement::wake() {
  for (const DeviceName &name : devices_) {
    try {
      context_.device(name);
    } catch (...) {
      context_.log(GPUIMG_LOG_INFO, current_failure().message);
    }
  }
}

int64_t Placement::largest_grid(const SolveKind &kind) {
  int64_t least = std::numeric_limits<int64_t>::max();
  for (const DeviceName &name : devices_) {
    try {
      least = std::min(least, context_.device(name).largest_grid(kind));
    } catch (...) {
      if (!automatic_) {
        throw;
      }
      return context_.cpu().largest_grid(kind);
    }
  }
  return least;
}

std::shared_ptr<void> Placement::pin(int64_t bytes) {
  try {
    return context_.device(devices_[0]).pin(bytes);
  } catch (...) {
    return context_.cpu().pin(bytes);
  }
}

void Placement::choose() {
  Choice choice = context_.state<DeviceChooser>().choose(context_, workload_, report_);
  devices_ = {choice.device};
  reason_ = std::move(choice.reason);
}

void Placement::run(const View &in, const View &out, Progress &progress, const Task &task) {
  if (automatic_) {
    run_chosen(in, out, progress, task);
  } else if (devices_.size() > 1) {
    run_spread(in, out, progress, task);
  } else {
    context_.device(devices_[0]);
    const Stopwatch stopwatch;
    run_named(devices_[0], in, out, progress, task);
    observe(in, stopwatch.ms());
    credit(devices_[0], in.depth);
  }
  describe("slice");
}

void Placement::run_undivided(const View &in, const View &out, Progress &progress, const Task &task) {
  // Runs the stack as if it were one slice, so that it is neither split among devices nor resumed halfway.
  run(in.slice(0), out.slice(0), progress,
      [&](Device &device, const View & /*from*/, const View & /*to*/, SliceTally &tally) {
        task(device, in, out, tally);
      });
}

void Placement::run_named(const DeviceName &name, const View &in, const View &out, Progress &progress,
                          const Task &task) {
  try {
    SliceTally tally(progress);
    task(context_.device(name), in, out, tally);
  } catch (...) {
    rethrow_naming(name);
  }
}

void Placement::run_spread(const View &in, const View &out, Progress &progress, const Task &task) {
  const Stopwatch stopwatch;
  const std::vector<int64_t> done =
      spread(devices_.size(), in.depth, [&](size_t device, int64_t first, int64_t count) {
        run_named(devices_[device], in.slices(first, count), out.slices(first, count), progress, task);
      });
  report_.numbers["compute_ms"] += stopwatch.ms();
  for (size_t device = 0; device < devices_.size(); ++device) {
    credit(devices_[device], done[device]);
  }
}

void Placement::run_chosen(const View &in, const View &out, Progress &progress, const Task &task) {
  for (int64_t first = 0; first < in.depth;) {
    const DeviceName name = devices_[0];
    const View rest = in.slices(first, in.depth - first);
    SliceTally tally(progress);
    try {
      Device &device = context_.device(name);
      const Stopwatch stopwatch;
      task(device, rest, out.slices(first, rest.depth), tally);
      observe(rest, stopwatch.ms());
    } catch (...) {
      const Failure failure = current_failure();
      const bool input_is_lost = tally.was_writing() && in.at(0, 0) == out.at(0, 0);
      if (name.is_cpu() || !is_fault_of_device(failure.status) || input_is_lost) {
        rethrow_naming(name);
      }
      context_.state<DeviceChooser>().bar(context_, workload_, name, failure, report_);
      choose();
    }
    credit(name, tally.finished());
    first += tally.finished();
  }
}

std::vector<const DeviceInfo *> Placement::open_devices() {
  std::vector<const DeviceInfo *> infos;
  for (size_t device = 0; device < devices_.size(); ++device) {
    run_share(device, 0, [](Device &) {});
    infos.push_back(&context_.info(devices_[device]));
  }
  return infos;
}

void Placement::run_share(size_t device, int64_t units, const std::function<void(Device &)> &task) {
  for (;;) {
    std::unique_lock lock(shares_mutex_);
    const DeviceName name = devices_[device];
    lock.unlock();
    try {
      task(context_.device(name));
    } catch (...) {
      const Failure failure = current_failure();
      if (!automatic_ || name.is_cpu() || !is_fault_of_device(failure.status)) {
        rethrow_naming(name);
      }
      lock.lock();
      if (devices_[0] == name) {
        context_.state<DeviceChooser>().bar(context_, workload_, name, failure, report_);
        choose();
      }
      continue;
    }
    lock.lock();
    credit(name, units);
    return;
  }
}

void Placement::finish_shares(double ms, const std::string &unit) {
  if (devices_.size() == 1) {
    context_.state<DeviceChooser>().observe(workload_, devices_[0], ms);
  }
  if (slices_done_.empty()) {
    slices_done_.emplace_back(devices_[0], 0);
  }
  describe(unit);
}

void Placement::observe(const View &in, double ms) {
  report_.numbers["compute_ms"] += ms;
  if (on_host_ && in.depth == workload_.slices) {
    context_.state<DeviceChooser>().observe(workload_, devices_[0], ms);
  }
}

void Placement::credit(const DeviceName &name, int64_t slices) {
  const auto known = std::find_if(slices_done_.begin(), slices_done_.end(),
                                  [&](const auto &done) { return done.first == name; });
  if (known != slices_done_.end()) {
    known->second += slices;
  } else if (slices > 0) {
    slices_done_.emplace_back(name, slices);
  }
}

void Placement::describe(const std::string &unit) {
  std::string ids;
  std::string names;
  std::string shares;
  for (const auto &[name, slices] : slices_done_) {
    ids.append(ids.empty() ? "" : ",").append(name.id());
    names.append(names.empty() ? "" : ", ").append(context_.info(name).name);
    if (slices_done_.size() > 1 || devices_.size() > 1) {
      shares +=
          join(shares.empty() ? "; " : ", ", name.id(), " did ", slices, ' ', unit, slices == 1 ? "" : "s");
    }
  }
  report_.texts["device"] = std::move(ids);
  report_.texts["device_name"] = std::move(names);
  report_.texts["reason"] = reason_ + shares;
}

}  // namespace gpuimg
