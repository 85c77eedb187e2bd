#include "runtime/device_list.hpp"

#include <map>
#include <mutex>

#include "runtime/device_name.hpp"
#include "runtime/fork_guard.hpp"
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

struct Registry {
  struct Entry {
    Listing listing;
    int fork_generation;
  };
  std::mutex mutex;
  std::map<std::string, Entry> entries;
};

Registry &registry() {
  static auto *const instance = new Registry;
  return *instance;
}

}  // namespace

const Listing &list_backend(const std::string &backend) {
  const std::lock_guard lock(registry().mutex);
  auto found = registry().entries.find(backend);
  if (found == registry().entries.end()) {
    found =
        registry().entries.emplace(backend, Registry::Entry{ask_backend(backend), fork_generation()}).first;
  }
  Registry::Entry &entry = found->second;
  if (entry.fork_generation != fork_generation() && backend != "cpu" && !entry.listing.devices.empty()) {
    entry.listing = {{},
                     {{backend, "its driver was loaded before this process was forked",
                       "start workers with spawn or exec, or use no GPU before the fork"}}};
  }
  return entry.listing;
}

bool backend_is_listed(const std::string &backend) {
  const std::lock_guard lock(registry().mutex);
  return registry().entries.contains(backend);
}

void mark_twins(Listing &listing) {
  for (auto device = listing.devices.begin(); device != listing.devices.end(); ++device) {
    const auto first = std::find_if(listing.devices.begin(), device, [&](const DeviceInfo &other) {
      return other.hardware == device->hardware;
    });
    if (first != device && !device->hardware.empty()) {
      device->note += join(device->note.empty() ? "" : "; ", "the same device as ", first->id,
                           first->backend == device->backend
                               ? ", seen twice: remove one of the .icd files that name its driver"
                               : ", through another driver: spreading a stack over both gains nothing");
    }
  }
}

}  // namespace gpuimg
