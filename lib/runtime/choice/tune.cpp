#include "runtime/choice/tune.hpp"

#include <array>

#include "runtime/choice/duration_text.hpp"
#include "runtime/choice/profile_store.hpp"
#include "runtime/choice/profiler.hpp"

namespace gpuimg {
namespace {

constexpr std::array kOperations = {Operation::canny, Operation::denoise, Operation::ocr};
using Profiles = std::array<Profile, kOperations.size()>;

std::vector<DeviceName> all_devices(Context &context) {
  std::vector<DeviceName> names;
  for (const DeviceInfo &device : context.list_all().devices) {
    names.push_back(parse_device_names(device.id).front());
  }
  return names;
}

std::string summary_line(const DeviceInfo &device, const Profiles &profiles) {
  constexpr int64_t kFrame = int64_t{1920} * 1080;
  constexpr int64_t kGrid = int64_t{2160} * 2160;
  const Workload frame{Operation::canny, 1, kFrame, 2 * kFrame};
  const Workload slice{Operation::denoise, 1, kGrid, int64_t{8} * 2048 * 2048, 29};
  const Workload page{Operation::ocr, 1, int64_t{36} * 36000};
  std::string line =
      join(device.id, " (", device.name, "): canny ", duration_text(profiles[0].predict_ms(frame)),
           " a 1080p frame, denoise ", duration_text(profiles[1].predict_ms(slice)),
           " a 2048^2 slice, ocr network ", duration_text(profiles[2].predict_ms(page)), " a page");
  if (profiles[0].startup_ms > 0) {
    line += ", start-up " + duration_text(profiles[0].startup_ms);
  }
  for (const Profile &profile : profiles) {
    for (const auto &[name, choice] : profile.tuning) {
      line += join(", ", name, ' ', choice);
    }
  }
  return line + '\n';
}

}  // namespace

void tune(Context &context, const std::vector<DeviceName> &named, ProgressCallback callback, Report &report) {
  const std::vector<DeviceName> devices = named.empty() ? all_devices(context) : named;
  Progress progress(callback, std::ssize(devices) * std::ssize(kOperations));
  report.texts["reason"] = named.empty() ? "every device is measured" : "it was asked for";
  for (const DeviceName &name : devices) {
    const DeviceInfo &info = context.info(name);
    Profiles profiles;
    try {
      for (size_t i = 0; i < kOperations.size(); ++i) {
        profiles[i] = tuned_profile(context, name, kOperations[i], progress);
        progress.advance(1);
      }
    } catch (...) {
      const Failure failure = current_failure();
      const std::string message = join(name.id(), " gets no profile: ", failure.message);
      if (failure.status == GPUIMG_ERROR_CANCELLED || !named.empty()) {
        fail(failure.status, message);
      }
      report.warnings.push_back(message);
      continue;
    }
    for (size_t i = 0; i < kOperations.size(); ++i) {
      if (!context.state<ProfileStore>().replace(context, name, kOperations[i], profiles[i])) {
        const std::string folder = context.cache_folder();
        report.warn_once(join("the profiles cannot be saved: ",
                              folder.empty() ? "there is no cache folder" : folder + " cannot be written",
                              "; name a writable folder in GPUIMG_CACHE_DIR"));
      }
    }
    std::string &measured = report.texts["device"];
    measured.append(measured.empty() ? "" : ",").append(name.id());
    report.texts["summary"] += summary_line(info, profiles);
  }
  progress.complete();
}

}  // namespace gpuimg
