#include "runtime/choice/device_chooser.hpp"

#include <span>

#include "runtime/choice/duration_text.hpp"
#include "runtime/choice/profile_store.hpp"
#include "runtime/device_list.hpp"

namespace gpuimg {
namespace {

// Loading a GPU driver and starting a card take about this long, so a shorter job loads no driver.
constexpr double kWorthLoadingMs = 250;
// Once one driver offers a card, a second driver is loaded only for a job this long.
constexpr double kWorthSecondDriverMs = 5000;
constexpr double kBanMs = 60000;
constexpr size_t kMostHistories = 1024;
// The first run of a job makes plans and buffers, and the second may still be cold.
constexpr int kRunsToTrust = 3;
// For a job that recurs, the predicted time of an untried device is multiplied by this, so that it gets
// tried.
constexpr double kOptimism = 0.4;
constexpr int kCallsToSettle = 16;
constexpr double kSettledForMs = 10;

}  // namespace

DeviceChooser::History &DeviceChooser::history(const Workload &workload) {
  if (histories_.size() >= kMostHistories && !histories_.contains(workload)) {
    histories_.clear();
  }
  return histories_[workload];
}

Choice DeviceChooser::choose(Context &context, const Workload &workload, Report &report) {
  {
    const std::lock_guard lock(mutex_);
    History &past = history(workload);
    past.calls = std::min(past.calls + 1, kCallsToSettle);
    if (past.settled && past.ms_since_choice < kSettledForMs && context.is_usable(past.settled->device)) {
      return *past.settled;
    }
  }
  auto &profiles = context.state<ProfileStore>();
  for (;;) {
    std::string notes;
    const std::vector<Bid> bids = collect_bids(context, workload, notes);
    const DeviceName best = bids.front().device;
    // If a GPU wins on an estimated profile, time both it and the CPU before choosing.
    const bool timed = profiles.is_timed(context, best, workload.operation);
    try {
      if (!best.is_cpu()) {
        profiles.ensure(context, best, workload.operation, true);
        profiles.ensure(context, DeviceName{}, workload.operation, true);
      }
    } catch (...) {
      bar(context, workload, best, current_failure(), report);
      continue;
    }
    if (best.is_cpu() || timed) {
      return settle(workload, bids, notes);
    }
    const std::lock_guard lock(mutex_);
    standings_[{best, workload.operation}].started = true;
  }
}

DeviceChooser::Bid DeviceChooser::bid(Context &context, const Workload &workload, const DeviceName &device,
                                      const Bid *twin) {
  auto &profiles = context.state<ProfileStore>();
  const auto profile = profiles.best_known(context, device, workload.operation);
  Bid bid{device, twin != nullptr ? twin->run_ms : profile->predict_ms(workload), profile->startup_ms};
  bid.measured = profiles.is_timed(context, device, workload.operation);

  const std::lock_guard lock(mutex_);
  History &past = history(workload);
  const Observed &observed = past.observed[device];
  const Standing &standing = standings_[{device, workload.operation}];
  const bool trusted = observed.runs >= kRunsToTrust;
  bid.run_ms = trusted ? observed.ms : bid.run_ms;
  bid.measured = bid.measured || trusted;
  bid.startup_ms = standing.started ? 0 : bid.startup_ms;
  // The time that earlier jobs lost without this device is deducted from its start-up, so many short jobs
  // start it in the end.
  bid.hoped_ms = bid.run_ms * (!trusted && past.calls > kRunsToTrust ? kOptimism : 1);
  bid.rank_ms = bid.hoped_ms + std::max(bid.startup_ms - standing.forgone_ms, 0.0);
  return bid;
}

// Why the device cannot have the job; empty if it can.
std::string DeviceChooser::obstacle(Context &context, const Workload &workload, const DeviceName &device) {
  if (workload.needs_f64 && !context.info(device).has_f64) {
    return device.id() + " has no 64-bit floats";
  }
  const std::lock_guard lock(mutex_);
  if (const std::optional<Ban> &ban = standings_[{device, workload.operation}].ban;
      ban && ban->age.ms() < kBanMs) {
    return ban->why;
  }
  const std::map<DeviceName, Ban> &bans = history(workload).bans;
  const auto ban = bans.find(device);
  return ban != bans.end() && ban->second.age.ms() < kBanMs ? ban->second.why : "";
}

// The best first.
std::vector<DeviceChooser::Bid> DeviceChooser::collect_bids(Context &context, const Workload &workload,
                                                            std::string &notes) {
  std::vector<Bid> bids = {bid(context, workload, DeviceName{}, nullptr)};
  const double busy_ms = [&] {
    const std::lock_guard lock(mutex_);
    return busy_ms_;
  }();
  for (const std::string_view name : std::span(kBackendNames).subspan(1)) {
    const std::string backend(name);
    const double worth_ms = bids.size() == 1 ? kWorthLoadingMs : kWorthSecondDriverMs;
    if (!backend_is_listed(backend) && busy_ms + bids.front().run_ms < worth_ms) {
      notes = bids.size() == 1 && notes.empty() ? "; less than waking a GPU takes" : notes;
      continue;
    }
    const Listing &listing = context.list(backend);
    if (listing.devices.empty()) {
      notes += join("; ", backend, " is unavailable: ", listing.unavailable.at(0).why);
    }
    for (int index = 0; index < std::ssize(listing.devices); ++index) {
      const DeviceName device{backend, index};
      const DeviceInfo &info = listing.devices[index];
      const bool timed = context.state<ProfileStore>().is_timed(context, device, workload.operation);
      if (!timed && !info.is_gpu) {
        continue;  // the CPU by another route competes only once `tune` has timed it
      }
      if (const std::string why = obstacle(context, workload, device); !why.empty()) {
        notes += "; " + why;
        continue;
      }
      // A card's timings through one driver are the best guess for another.
      const auto twin = std::find_if(bids.begin(), bids.end(), [&](const Bid &other) {
        return !info.hardware.empty() && context.info(other.device).hardware == info.hardware;
      });
      bids.push_back(bid(context, workload, device, !timed && twin != bids.end() ? &*twin : nullptr));
    }
    std::stable_sort(bids.begin(), bids.end(),
                     [](const Bid &a, const Bid &b) { return a.rank_ms < b.rank_ms; });
  }
  return bids;
}

Choice DeviceChooser::settle(const Workload &workload, const std::vector<Bid> &bids,
                             const std::string &notes) {
  const Bid &best = bids.front();
  std::string reason;
  bool seems_slower = false;
  for (const Bid &other : bids) {
    reason += join(&other == &best ? "" : ", ", other.measured ? "" : "roughly ", duration_text(other.run_ms),
                   other.startup_ms > 0 ? " after a start-up of " + duration_text(other.startup_ms) : "",
                   " on ", other.device.id());
    seems_slower = seems_slower || other.run_ms + other.startup_ms < best.run_ms + best.startup_ms;
  }
  Choice choice{
      best.device,
      join(seems_slower ? "the job recurs, so it is worth a try: expected " : "expected ", reason, notes)};

  const std::lock_guard lock(mutex_);
  for (const Bid &other : bids) {
    standings_[{other.device, workload.operation}].forgone_ms +=
        std::max(best.hoped_ms - other.hoped_ms, 0.0);
  }
  History &past = history(workload);
  const bool settled = past.calls == kCallsToSettle && past.observed[best.device].runs >= kRunsToTrust;
  past.settled = settled ? std::optional(choice) : std::nullopt;
  past.ms_since_choice = 0;
  return choice;
}

void DeviceChooser::observe(const Workload &workload, const DeviceName &device, double ms) {
  const std::lock_guard lock(mutex_);
  busy_ms_ += ms;
  standings_[{device, workload.operation}].started = true;
  History &past = history(workload);
  past.ms_since_choice += ms;
  Observed &observed = past.observed[device];
  // The estimate falls at once and rises slowly, since other load can only make a run slower.
  observed.ms =
      observed.runs == 0 ? ms : std::min(ms, 0.95 * observed.ms + 0.05 * std::min(ms, 2 * observed.ms));
  observed.runs = std::min(observed.runs + 1, kRunsToTrust);
}

void DeviceChooser::bar(Context &context, const Workload &workload, const DeviceName &device,
                        const Failure &failure, Report &report) {
  const Ban ban{join(device.id(), " failed: ", failure.message)};
  const std::string warning = ban.why + "; the job goes to another device";
  report.warn_once(warning);
  context.log(GPUIMG_LOG_WARNING, warning);
  const std::lock_guard lock(mutex_);
  History &past = history(workload);
  past.settled.reset();
  past.bans[device] = ban;
  if (failure.status == GPUIMG_ERROR_DEVICE || failure.status == GPUIMG_ERROR_NO_DEVICE) {
    standings_[{device, workload.operation}].ban = ban;
  }
}

}  // namespace gpuimg
