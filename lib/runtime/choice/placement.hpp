#pragma once

#include <functional>

#include "core/report.hpp"
#include "runtime/choice/workload.hpp"
#include "runtime/context.hpp"

namespace gpuimg {

// The options that denoise and Canny share.
struct CallSettings {
  std::string device;  // empty for the context's
  Stream stream;
  ProgressCallback progress;
};

// Where one call runs: picks the devices, runs batches of slices there, and tells the report which and why.
// Only "auto" moves on to another device when one fails.
class Placement {
 public:
  using Task = std::function<void(Device &, const View &in, const View &out, SliceTally &)>;

  // `in` is the input, or has its shape.
  Placement(Context &context, const Workload &workload, const CallSettings &call, const View &in,
            Report &report);

  // The device that can read the input where it lies.
  Device &reader();

  [[nodiscard]] const Workload &workload() const { return workload_; }

  // Opens the devices ahead of their work. What goes wrong shows when they run.
  void wake();
  // The least of the devices'.
  int64_t largest_grid(const SolveKind &kind);
  // Host memory that the first device copies fastest, or else ordinary memory.
  std::shared_ptr<void> pin(int64_t bytes);

  void run(const View &in, const View &out, Progress &progress, const Task &task);
  // As run(), but all slices go to one device together.
  void run_undivided(const View &in, const View &out, Progress &progress, const Task &task);

  // For a caller that deals out the work itself: opens the devices, which run_share knows by their places.
  std::vector<const DeviceInfo *> open_devices();
  // May be called from many threads. A task that fails on the choice of "auto" is run again on the next.
  void run_share(size_t device, int64_t units, const std::function<void(Device &)> &task);
  void finish_shares(double ms, const std::string &unit);

 private:
  void choose();
  void run_named(const DeviceName &name, const View &in, const View &out, Progress &progress,
                 const Task &task);
  void run_spread(const View &in, const View &out, Progress &progress, const Task &task);
  void run_chosen(const View &in, const View &out, Progress &progress, const Task &task);
  void observe(const View &in, double ms);
  void credit(const DeviceName &name, int64_t slices);
  void describe(const std::string &unit);

  Context &context_;
  Workload workload_;
  Report &report_;
  bool on_host_;
  std::vector<DeviceName> devices_;
  bool automatic_;
  std::string reason_;
  std::vector<std::pair<DeviceName, int64_t>> slices_done_;
  std::mutex shares_mutex_;
};

}  // namespace gpuimg
