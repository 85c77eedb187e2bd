#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <typeindex>
#include <unordered_map>

#include "core/limits.hpp"
#include "interface/backend.hpp"
#include "runtime/device_name.hpp"
#include "runtime/disk_cache.hpp"

namespace gpuimg {

struct ContextSettings {
  std::string device;  // empty for GPUIMG_DEVICE, or else auto
  int threads = 0;
  Limits limits;
  gpuimg_log_callback log = nullptr;
  gpuimg_probe_callback probe = nullptr;
  void *user_data = nullptr;
  std::string cache_dir;
};

// Threads, open devices, and whatever the operations keep between calls.
class Context {
 public:
  explicit Context(ContextSettings settings);

  // The devices that a call asks for by its own `device` (may be empty) or by default; none for auto.
  [[nodiscard]] std::vector<DeviceName> requested_devices(const std::string &device);
  // The first card, or else the first built-in GPU.
  [[nodiscard]] std::optional<DeviceName> first_gpu();
  [[nodiscard]] const Host &host() const { return host_; }
  [[nodiscard]] const Limits &limits() const { return settings_.limits; }
  // The memory limit, or else what the process may have.
  [[nodiscard]] int64_t working_memory() const { return working_memory_; }
  [[nodiscard]] Workers &workers() const { return *workers_; }
  void log(int32_t level, const std::string &message) const;

  [[nodiscard]] std::string cache_folder() const { return cache_.folder().string(); }
  // A context that a forked child has inherited cannot be destroyed there.
  [[nodiscard]] bool is_inherited() const;

  // A backend's devices, or why it has none. The first time, this loads its driver.
  const Listing &list(const std::string &backend);
  // Every backend's devices, and every module that is missing.
  Listing list_all();
  // These fail with the cause and the cure if there is no such backend or device.
  Backend &backend(const std::string &name);
  const DeviceInfo &info(const DeviceName &name);
  // False for a GPU that a fork has taken away.
  bool is_usable(const DeviceName &name) { return name.is_cpu() || !list(name.backend).devices.empty(); }

  // Opened on first use, with the tuning of its profiles.
  Device &device(const DeviceName &name);
  // After the first call it takes no lock, and so does not wait while another thread wakes a GPU.
  HostDevice &cpu();

  // This context's one T, made on first use. It must guard itself against concurrent calls.
  template <class T>
  T &state() {
    const std::lock_guard lock(states_mutex_);
    std::shared_ptr<void> &slot = states_[typeid(T)];
    if (!slot) {
      slot = std::make_shared<T>();
    }
    return *static_cast<T *>(slot.get());
  }

 private:
  ContextSettings settings_;
  std::unique_ptr<Workers> workers_;
  DiskCache cache_;
  Host host_;
  int64_t working_memory_;
  int fork_generation_;
  mutable std::mutex log_mutex_;
  std::mutex probes_mutex_;
  std::map<std::string, std::optional<Listing>> refusals_;  // of the backends that were probed
  std::mutex devices_mutex_;
  std::map<DeviceName, std::unique_ptr<Device>> devices_;
  std::atomic<HostDevice *> cpu_ = nullptr;
  std::mutex states_mutex_;
  // Not ordered: on 32-bit Arm, libstdc++ orders types with internal linkage inconsistently with the others.
  std::unordered_map<std::type_index, std::shared_ptr<void>> states_;
};

}  // namespace gpuimg
