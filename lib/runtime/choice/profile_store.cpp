#include "runtime/choice/profile_store.hpp"

#include "runtime/choice/profiler.hpp"

namespace gpuimg {

ProfileStore::Entry ProfileStore::entry(Context &context, const DeviceName &name, Operation operation) {
  const std::lock_guard lock(entries_mutex_);
  Entry &entry = entries_[{name, operation}];
  if (!entry.estimate) {
    const DeviceInfo &info = context.info(name);
    if (const std::optional<Profile> saved = load_profile(context.host(), info, operation)) {
      entry.known = std::make_shared<Profile>(*saved);
    }
    entry.estimate = std::make_shared<Profile>(estimated_profile(info, operation, context.workers().count()));
  }
  return entry;
}

std::shared_ptr<const Profile> ProfileStore::best_known(Context &context, const DeviceName &name,
                                                        Operation operation) {
  const Entry found = entry(context, name, operation);
  return found.known && !found.known->timings.empty() ? found.known : found.estimate;
}

bool ProfileStore::is_timed(Context &context, const DeviceName &name, Operation operation) {
  const Entry found = entry(context, name, operation);
  return found.known && !found.known->timings.empty();
}

void ProfileStore::ensure(Context &context, const DeviceName &name, Operation operation, bool timed) {
  const auto suffices = [&](const std::shared_ptr<const Profile> &known) {
    return known && known->library == gpuimg_version() && !(timed && known->timings.empty());
  };
  // The CPU needs no check: it is the reference for the other devices.
  if ((name.is_cpu() && !timed) || suffices(entry(context, name, operation).known)) {
    return;
  }
  const std::lock_guard lock(measuring_mutex_);
  if (const auto known = entry(context, name, operation).known; !suffices(known)) {
    context.log(GPUIMG_LOG_INFO,
                join("checking ", name.id(), " before its first ", operation_name(operation)));
    replace(context, name, operation,
            first_profile(context, name, operation, timed, known ? std::optional(*known) : std::nullopt));
  }
}

bool ProfileStore::replace(Context &context, const DeviceName &name, Operation operation,
                           const Profile &profile) {
  entry(context, name, operation);
  {
    const std::lock_guard lock(entries_mutex_);
    entries_[{name, operation}].known = std::make_shared<Profile>(profile);
  }
  return save_profile(context.host(), context.info(name), operation, profile);
}

}  // namespace gpuimg
