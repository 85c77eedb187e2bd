#include "runtime/choice/profile.hpp"

#include <cmath>
#include <utility>

#include "runtime/json.hpp"

namespace gpuimg {
namespace {

constexpr int kFormatVersion = 1;
constexpr std::string_view kKind = "profiles";

// Without the library's version, so that a profile outlives an upgrade.
std::string profile_key(const Host &host, const DeviceInfo &device, Operation operation) {
  const int threads = device.backend == "cpu" ? host.workers->count() : 0;
  return join(device.backend, '\n', device.name, '\n', device.driver, '\n', threads, '\n',
              operation_name(operation));
}

// Linear between timings. Beyond the last, the last slope, unless noise has made that implausibly flat.
double interpolate(const std::vector<Timing> &timings, double Timing::*time, double pixels) {
  const auto above = std::find_if(timings.begin(), timings.end() - 1,
                                  [&](const Timing &timing) { return timing.pixels >= pixels; });
  const Timing &high = *above;
  if (above == timings.begin()) {
    return high.*time * std::max(pixels / high.pixels, 1.0);
  }
  const Timing &low = *(above - 1);
  const double slope = (high.*time - low.*time) / (high.pixels - low.pixels);
  const double least_slope = pixels > high.pixels ? high.*time / high.pixels / 4 : slope;
  return std::max(high.*time + std::max(slope, least_slope) * (pixels - high.pixels), 0.0);
}

// Within these bounds every prediction is a finite time.
bool is_plausible(const Profile &profile) {
  constexpr double kMost = 1e15;
  const auto is_time = [&](double ms) { return ms >= 0 && ms <= kMost; };
  double least_pixels = 1;
  for (const Timing &timing : profile.timings) {
    if (timing.pixels < std::exchange(least_pixels, timing.pixels + 1) || timing.pixels > kMost ||
        !is_time(timing.call_ms) || !is_time(timing.step_ms)) {
      return false;
    }
  }
  return is_time(profile.startup_ms);
}

// A call takes fixed_ms, and pixel_ns for each pixel.
struct Cost {
  double fixed_ms = 0;
  double pixel_ns = 0;

  [[nodiscard]] double ms(double pixels) const { return fixed_ms + 1e-6 * pixel_ns * pixels; }
};

struct Estimate {
  double startup_ms;
  Cost call;
  Cost step;
};

// Of a middling desktop core, card and integrated GPU.
Estimate estimate_for(const DeviceInfo &device, Operation operation, int threads) {
  const bool canny = operation == Operation::canny;
  const double cores = std::pow(threads, 0.85);
  const double compiling_ms = device.backend == "opencl" ? 700 : 0;
  if (operation == Operation::ocr) {
    return device.is_gpu ? Estimate{300 + compiling_ms, {2, device.shares_host_memory ? 10 : 0.5}, {}}
                         : Estimate{0, {1, 30 / cores}, {}};
  }
  if (!device.is_gpu) {
    return canny ? Estimate{0, {0.005, 0.8 / cores}, {}} : Estimate{0, {0.02, 8 / cores}, {0.005, 8 / cores}};
  }
  if (device.shares_host_memory) {
    return canny ? Estimate{300 + compiling_ms, {0.1, 0.5}, {}}
                 : Estimate{400 + compiling_ms, {0.2, 1}, {0.1, 1}};
  }
  return canny ? Estimate{300 + compiling_ms, {0.04, 0.25}, {}}
               : Estimate{400 + compiling_ms, {0.1, 1}, {0.02, 0.1}};
}

}  // namespace

double Profile::predict_ms(const Workload &workload) const {
  if (workload.operation == Operation::ocr) {
    return interpolate(timings, &Timing::call_ms, workload.pixels());
  }
  const double timed_bytes_a_pixel = workload.operation == Operation::canny ? 2 : 2 * sizeof(float);
  const double bytes = static_cast<double>(workload.slices) * static_cast<double>(workload.slice_bytes);
  const double steps = workload.steps * (workload.needs_f64 ? 2.0 : 1.0);
  return interpolate(timings, &Timing::call_ms,
                     std::max(bytes / timed_bytes_a_pixel, workload.pixels() / 2)) +
         steps * interpolate(timings, &Timing::step_ms, workload.pixels());
}

Profile estimated_profile(const DeviceInfo &device, Operation operation, int threads) {
  const Estimate estimate = estimate_for(device, operation, threads);
  Profile profile{.startup_ms = estimate.startup_ms};
  for (const double pixels : {1.0, 1e8}) {
    profile.timings.push_back({pixels, estimate.call.ms(pixels), estimate.step.ms(pixels)});
  }
  return profile;
}

// No kernel takes longer than a whole call and a step.
double pace_of(const DeviceInfo &device, Operation operation, const Profile &profile) {
  constexpr double kSlowestOverMiddling = 20;
  const Timing largest = profile.timings.empty() ? estimated_profile(device, operation, 1).timings.back()
                                                 : profile.timings.back();
  return (largest.call_ms + largest.step_ms) / largest.pixels *
         (profile.timings.empty() ? kSlowestOverMiddling : 1);
}

std::optional<Profile> load_profile(const Host &host, const DeviceInfo &device, Operation operation) {
  const std::optional<std::string> text = host.cache->load(kKind, profile_key(host, device, operation));
  if (!text) {
    return std::nullopt;
  }
  try {
    const Json json = Json::parse(*text);
    Profile profile{json.at("library").text(), json.at("startup_ms").number()};
    for (const auto &[name, choice] : json.at("tuning").members()) {
      profile.tuning[name] = choice.text();
    }
    for (const Json &timing : json.at("timings").items()) {
      profile.timings.push_back(
          {timing.at("pixels").number(), timing.at("call_ms").number(), timing.at("step_ms").number()});
    }
    return json.at("format").number() == kFormatVersion && is_plausible(profile) ? std::optional(profile)
                                                                                 : std::nullopt;
  } catch (const Json::Mismatch &) {
    return std::nullopt;
  }
}

bool save_profile(const Host &host, const DeviceInfo &device, Operation operation, const Profile &profile) {
  const Json::Object tuning(profile.tuning.begin(), profile.tuning.end());
  Json::Array timings;
  for (const Timing &timing : profile.timings) {
    timings.emplace_back(
        Json::Object{{"pixels", timing.pixels}, {"call_ms", timing.call_ms}, {"step_ms", timing.step_ms}});
  }
  const Json json = Json::Object{{"format", kFormatVersion},   {"device", device.name},
                                 {"driver", device.driver},    {"operation", operation_name(operation)},
                                 {"library", profile.library}, {"startup_ms", profile.startup_ms},
                                 {"tuning", tuning},           {"timings", timings}};
  return host.cache->store(kKind, profile_key(host, device, operation), json.dump());
}

Tuning complete_tuning(const std::vector<Tunable> &tunables, const Tuning &wishes) {
  Tuning tuning;
  for (const Tunable &tunable : tunables) {
    const auto wish = wishes.find(tunable.name);
    const bool offered =
        wish != wishes.end() && std::count(tunable.choices.begin(), tunable.choices.end(), wish->second) > 0;
    tuning[tunable.name] = offered ? wish->second : tunable.choices.at(0);
  }
  return tuning;
}

}  // namespace gpuimg
