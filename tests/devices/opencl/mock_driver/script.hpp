// What the environment tells the mock driver to be. It is read at every call, so that a test can change it.
//
//   OCL_ICD_VENDORS=<build>/tests/devices/opencl/vendors/mock   makes the mock the only driver, and so
//   opencl:0 GPUIMG_MOCK_NAME, GPUIMG_MOCK_VERSION               the device's name and its driver's version
//   GPUIMG_MOCK_SMALL=1    OpenCL 1.1, no fp64, 16 KiB of local memory, buffers up to 1 MiB, and work-groups
//                          of 256 for the device but 16 for each kernel; all enforced
//   GPUIMG_MOCK_FAULT=
//     build[:TEXT]         a program fails to build, or only one whose source holds TEXT
//     binary               compiled programs are rejected
//     launch[:N]           launches are refused, or those after the first N
//     launch-memory[:N]    the same, for lack of memory
//     memory[:N]           allocations fail, or those after the first N
//     room:BYTES           only so much memory is free, and whatever is released from then on
//     abort                reading back is aborted, which only its event tells
//     watchdog[:N]         kernels are stopped, or those after the first N, which only their events tell
//     patience:GROUPS      so is a one-dimensional launch of more work-groups than this
//     pixels               what is read back from the device is wrong
//     listing              listing the devices fails
//     crash                listing the devices kills the process
//
// Counts start again when the driver is called with another value of GPUIMG_MOCK_FAULT. A cached binary has
// no source, so build:TEXT needs an empty GPUIMG_CACHE_DIR.
#pragma once

#include <cstdlib>
#include <mutex>
#include <optional>
#include <string>

namespace mock {

inline std::string setting(const char *name, const char *otherwise = "") {
  const char *value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

inline bool is_small() {
  return setting("GPUIMG_MOCK_SMALL") == "1";
}

// What follows the colon, if this fault is the one asked for.
inline std::optional<std::string> fault(const std::string &name) {
  const std::string value = setting("GPUIMG_MOCK_FAULT");
  if (value == name) {
    return "";
  }
  return value.starts_with(name + ':') ? std::optional(value.substr(name.size() + 1)) : std::nullopt;
}

// Counts one more chance for a fault, and tells whether it now happens.
inline bool is_due(const std::string &name) {
  static std::mutex mutex;
  static std::string counted_for;
  static long count = 0;
  const std::lock_guard lock(mutex);
  if (const std::string value = setting("GPUIMG_MOCK_FAULT"); value != counted_for) {
    counted_for = value;
    count = 0;
  }
  const std::optional<std::string> allowed = fault(name);
  return allowed && count++ >= std::strtol(allowed->c_str(), nullptr, 10);
}

// The bytes in all buffers, against the room that the fault leaves.
class Memory {
 public:
  bool take(size_t bytes) {
    const std::lock_guard lock(mutex_);
    notice_fault();
    const bool fits = !room_ || used_ + bytes <= capacity_;
    used_ += fits ? bytes : 0;
    return fits;
  }

  void give_back(size_t bytes) {
    const std::lock_guard lock(mutex_);
    notice_fault();
    used_ -= bytes;
  }

 private:
  void notice_fault() {
    if (const std::optional<std::string> room = fault("room"); room != room_) {
      room_ = room;
      capacity_ = used_ + std::stoull(room.value_or("0"));
    }
  }

  std::mutex mutex_;
  std::optional<std::string> room_;
  size_t used_ = 0;
  size_t capacity_ = 0;
};

inline Memory &memory() {
  static auto *const instance = new Memory;
  return *instance;
}

}  // namespace mock
