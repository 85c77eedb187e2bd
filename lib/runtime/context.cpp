#include "runtime/context.hpp"

#include <cstdlib>

#include "core/printable.hpp"
#include "core/usable_memory.hpp"
#include "runtime/choice/profile.hpp"
#include "runtime/device_list.hpp"
#include "runtime/fork_guard.hpp"
#include "runtime/module_loader.hpp"
#include "runtime/thread_pool.hpp"

namespace gpuimg {
namespace {

constexpr std::string_view kAnyGpu = "gpu";

}  // namespace

Context::Context(ContextSettings settings)
    : settings_(std::move(settings)),
      workers_(make_thread_pool(settings_.threads)),
      cache_(settings_.cache_dir),
      host_{workers_.get(), &cache_, settings_.limits.memory},
      working_memory_(settings_.limits.memory > 0 ? settings_.limits.memory : usable_memory()),
      fork_generation_(fork_generation()) {
  if (!settings_.device.empty() && settings_.device != kAnyGpu) {
    parse_device_names(settings_.device);
  }
}

std::vector<DeviceName> Context::requested_devices(const std::string &device) {
  const char *variable = std::getenv("GPUIMG_DEVICE");
  const std::string &named = device.empty() ? settings_.device : device;
  const std::string text = !named.empty()                             ? named
                           : variable != nullptr && *variable != '\0' ? variable
                                                                      : "auto";
  try {
    if (text != kAnyGpu) {
      return parse_device_names(text);
    }
    if (const std::optional<DeviceName> gpu = first_gpu()) {
      return {*gpu};
    }
    fail(GPUIMG_ERROR_NO_DEVICE, "there is no GPU that can be used; `gpuimg devices` says why");
  } catch (...) {
    const Failure failure = current_failure();
    fail(failure.status, named.empty() ? "GPUIMG_DEVICE: " : "", failure.message);
  }
}

std::optional<DeviceName> Context::first_gpu() {
  std::optional<DeviceName> built_in;
  for (const std::string_view backend : kBackendNames) {
    for (const DeviceInfo &device : list(std::string(backend)).devices) {
      if (device.is_gpu && !device.shares_host_memory) {
        return parse_device_names(device.id).front();
      }
      if (device.is_gpu && !built_in) {
        built_in = parse_device_names(device.id).front();
      }
    }
  }
  return built_in;
}

void Context::log(int32_t level, const std::string &message) const {
  if (settings_.log != nullptr) {
    const std::lock_guard lock(log_mutex_);
    settings_.log(settings_.user_data, level, printable(message).c_str());
  }
}

bool Context::is_inherited() const {
  return fork_generation_ != fork_generation();
}

const Listing &Context::list(const std::string &backend) {
  if (settings_.probe == nullptr || backend == "cpu" || backend_is_listed(backend)) {
    return list_backend(backend);
  }
  const std::lock_guard lock(probes_mutex_);
  const auto [refusal, is_new] = refusals_.try_emplace(backend);
  if (const char *why = is_new ? settings_.probe(settings_.user_data, backend.c_str()) : nullptr) {
    refusal->second = {{}, {{backend, why, "update or remove that driver"}}};
  }
  return refusal->second ? *refusal->second : list_backend(backend);
}

Listing Context::list_all() {
  Listing all;
  for (const std::string_view name : kBackendNames) {
    const Listing &listing = list(std::string(name));
    all.devices.insert(all.devices.end(), listing.devices.begin(), listing.devices.end());
    all.unavailable.insert(all.unavailable.end(), listing.unavailable.begin(), listing.unavailable.end());
  }
  if (const LoadedModule &module = load_module("tesseract"); module.instance == nullptr) {
    all.unavailable.push_back({"tesseract", module.why, module.cure});
  }
  mark_twins(all);
  return all;
}

const DeviceInfo &Context::info(const DeviceName &name) {
  const Listing &listing = list(name.backend);
  if (listing.devices.empty()) {
    const Unavailable &problem = listing.unavailable.at(0);
    fail(GPUIMG_ERROR_NO_DEVICE, name.backend, " is unavailable: ", problem.why, "; ", problem.cure);
  }
  if (name.index >= std::ssize(listing.devices)) {
    fail(GPUIMG_ERROR_NO_DEVICE, "there is no ", name.id(), ": the last ", name.backend, " device is ",
         listing.devices.back().id, "; `gpuimg devices` lists them");
  }
  return listing.devices[name.index];
}

Backend &Context::backend(const std::string &name) {
  info({name, 0});
  return *static_cast<Backend *>(require_module(name));
}

HostDevice &Context::cpu() {
  if (cpu_ == nullptr) {
    cpu_ = static_cast<HostDevice *>(&device(DeviceName{}));
  }
  return *cpu_;
}

Device &Context::device(const DeviceName &name) {
  const DeviceInfo &described = info(name);
  const std::lock_guard lock(devices_mutex_);
  std::unique_ptr<Device> &device = devices_[name];
  if (!device) {
    Backend &owner = backend(name.backend);
    const std::vector<Tunable> tunables = owner.tunables(name.index);
    Tuning wishes;
    std::map<Operation, double> paces;
    for (const Operation operation : {Operation::canny, Operation::denoise, Operation::ocr}) {
      if (!tunables.empty()) {
        Profile profile = load_profile(host_, described, operation).value_or(Profile{});
        paces[operation] = pace_of(described, operation, profile);
        wishes.merge(profile.tuning);
      }
    }
    device = owner.open(name.index, host_, complete_tuning(tunables, wishes));
    for (const auto &[operation, pace] : paces) {
      device->set_pace(operation, pace);
    }
  }
  return *device;
}

}  // namespace gpuimg
