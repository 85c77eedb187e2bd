#include "runtime/context.hpp"

#include <cstdlib>

#include "runtime/device_list.hpp"
#include "runtime/thread_pool.hpp"

namespace gpuimg {

Context::Context(ContextSettings settings)
    : settings_(std::move(settings)),
      workers_(make_thread_pool(settings_.threads)),
      cache_(settings_.cache_dir),
      host_{workers_.get(), &cache_, settings_.memory_limit} {
  if (!settings_.device.empty()) {
    parse_device_names(settings_.device);
  }
}

std::vector<DeviceName> Context::requested_devices(const std::string &device) const {
  if (!device.empty() || !settings_.device.empty()) {
    return parse_device_names(device.empty() ? settings_.device : device);
  }
  const char *variable = std::getenv("GPUIMG_DEVICE");
  try {
    return parse_device_names(variable != nullptr && *variable != '\0' ? variable : "auto");
  } catch (...) {
    const Failure failure = current_failure();
    fail(failure.status, "GPUIMG_DEVICE: ", failure.message);
  }
}

void Context::log(int32_t level, const std::string &message) const {
  if (settings_.log != nullptr) {
    const std::lock_guard lock(log_mutex_);
    settings_.log(settings_.user_data, level, message.c_str());
  }
}

Device &Context::device(const DeviceName &name) {
  const std::lock_guard lock(devices_mutex_);
  std::unique_ptr<Device> &device = devices_[name];
  if (!device) {
    require_device(name);
    Backend &backend = require_backend(name.backend);
    Tuning tuning;
    for (const Tunable &tunable : backend.tunables(name.index)) {
      tuning[tunable.name] = tunable.choices.at(0);
    }
    device = backend.open(name.index, host_, tuning);
  }
  return *device;
}

bool Context::is_open(const DeviceName &name) {
  const std::lock_guard lock(devices_mutex_);
  const auto found = devices_.find(name);
  return found != devices_.end() && found->second;
}

}  // namespace gpuimg
