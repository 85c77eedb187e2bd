#include "runtime/device_list.hpp"

#include <map>
#include <mutex>

#include "runtime/module_loader.hpp"

namespace gpuimg {
namespace {

Listing ask_backend(const std::string &backend) {
  const LoadedModule &module = load_module(backend);
  if (module.instance == nullptr) {
    return {{}, {{backend, module.why, module.cure}}};
  }
  Listing listing = static_cast<Backend *>(module.instance)->list();
  int index = 0;
  for (DeviceInfo &device : listing.devices) {
    device.backend = backend;
    device.id = DeviceName{backend, index++}.id();
  }
  for (Unavailable &problem : listing.unavailable) {
    problem.backend = backend;
  }
  return listing;
}

}  // namespace

const Listing &list_backend(const std::string &backend) {
  struct Registry {
    std::mutex mutex;
    std::map<std::string, Listing> listings;
  };
  static auto *const registry = new Registry;
  const std::lock_guard lock(registry->mutex);
  auto found = registry->listings.find(backend);
  if (found == registry->listings.end()) {
    found = registry->listings.emplace(backend, ask_backend(backend)).first;
  }
  return found->second;
}

Listing list_all_backends() {
  Listing all;
  for (const std::string_view backend : kBackendNames) {
    const Listing &listing = list_backend(std::string(backend));
    all.devices.insert(all.devices.end(), listing.devices.begin(), listing.devices.end());
    all.unavailable.insert(all.unavailable.end(), listing.unavailable.begin(), listing.unavailable.end());
  }
  if (const LoadedModule &module = load_module("tesseract"); module.instance == nullptr) {
    all.unavailable.push_back({"tesseract", module.why, module.cure});
  }
  return all;
}

Backend &require_backend(const std::string &backend) {
  const Listing &listing = list_backend(backend);
  if (listing.devices.empty()) {
    const Unavailable &problem = listing.unavailable.at(0);
    fail(GPUIMG_ERROR_NO_DEVICE, backend, " is unavailable: ", problem.why, "; ", problem.cure);
  }
  return *static_cast<Backend *>(require_module(backend));
}

const DeviceInfo &require_device(const DeviceName &name) {
  require_backend(name.backend);
  const std::vector<DeviceInfo> &devices = list_backend(name.backend).devices;
  if (name.index >= std::ssize(devices)) {
    fail(GPUIMG_ERROR_NO_DEVICE, "there is no ", name.id(), ": the last ", name.backend, " device is ",
         devices.back().id, "; `gpuimg devices` lists them");
  }
  return devices[name.index];
}

}  // namespace gpuimg
