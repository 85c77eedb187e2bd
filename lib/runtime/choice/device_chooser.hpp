#pragma once

#include <mutex>
#include <optional>

#include "core/report.hpp"
#include "runtime/choice/workload.hpp"
#include "runtime/context.hpp"

namespace gpuimg {

struct Choice {
  DeviceName device;
  std::string reason;
};

// What "auto" means for one context: the device with the least predicted time, start-up counted.
// Predictions come from profiles, and for a job that recurs from the times that it really took.
class DeviceChooser {
 public:
  // The chosen device has been checked. One that fails its check is passed over, with a warning.
  Choice choose(Context &context, const Workload &workload, Report &report);

  // Records the time of a whole job, whether "auto" or the caller chose the device.
  void observe(const Workload &workload, const DeviceName &device, double ms);
  // Keeps a device that has failed away from this job, or after a fault from the whole operation, for a
  // while.
  void bar(Context &context, const Workload &workload, const DeviceName &device, const Failure &failure,
           Report &report);

 private:
  struct Observed {
    int runs = 0;
    double ms = 0;
  };
  struct Ban {
    std::string why;
    Stopwatch age;
  };
  struct History {
    std::map<DeviceName, Observed> observed;
    std::map<DeviceName, Ban> bans;
    int calls = 0;
    std::optional<Choice> settled;  // reused while the job is so short that choosing again would show
    double ms_since_choice = 0;
  };
  struct Standing {
    bool started = false;
    double forgone_ms = 0;  // that the device would have saved, had it been started
    std::optional<Ban> ban;
  };
  struct Bid {
    DeviceName device;
    double run_ms = 0;
    double startup_ms = 0;
    double hoped_ms = 0;  // less than run_ms for a device that a recurring job has yet to try
    double rank_ms = 0;
    bool measured = false;
  };

  History &history(const Workload &workload);
  Bid bid(Context &context, const Workload &workload, const DeviceName &device, const Bid *twin);
  std::string obstacle(Context &context, const Workload &workload, const DeviceName &device);
  std::vector<Bid> collect_bids(Context &context, const Workload &workload, std::string &notes);
  Choice settle(const Workload &workload, const std::vector<Bid> &bids, const std::string &notes);

  std::mutex mutex_;
  std::map<Workload, History> histories_;
  std::map<std::pair<DeviceName, Operation>, Standing> standings_;
  double busy_ms_ = 0;  // of all jobs so far
};

}  // namespace gpuimg
