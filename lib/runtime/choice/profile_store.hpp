#pragma once

#include <mutex>

#include "runtime/choice/profile.hpp"
#include "runtime/context.hpp"

namespace gpuimg {

// A context's profiles: read from the cache once, and made at a device's first use if there is none.
class ProfileStore {
 public:
  // The device's profile if it has timings, else an estimate.
  std::shared_ptr<const Profile> best_known(Context &context, const DeviceName &name, Operation operation);
  bool is_timed(Context &context, const DeviceName &name, Operation operation);

  // Makes sure that the device's output has been checked with this library, and with `timed` that it has
  // timings. Fails, saving nothing, if the device does.
  void ensure(Context &context, const DeviceName &name, Operation operation, bool timed);

  // Whether it was also saved.
  bool replace(Context &context, const DeviceName &name, Operation operation, const Profile &profile);

 private:
  struct Entry {
    std::shared_ptr<const Profile> known;  // may be null
    std::shared_ptr<const Profile> estimate;
  };

  Entry entry(Context &context, const DeviceName &name, Operation operation);

  std::mutex entries_mutex_;
  std::map<std::pair<DeviceName, Operation>, Entry> entries_;
  std::mutex measuring_mutex_;
};

}  // namespace gpuimg
