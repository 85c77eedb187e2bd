#pragma once

#include <functional>

#include "core/report.hpp"
#include "runtime/context.hpp"
#include "runtime/workload.hpp"

namespace gpuimg {

// The options that denoise and Canny share.
struct CallSettings {
  std::string device;  // empty for the context's
  Stream stream;
  ProgressCallback progress;
};

// Where one call runs: chooses the device, runs batches of slices there, and tells the report which and why.
class Placement {
 public:
  using Task = std::function<void(Device &, const View &in, const View &out, SliceTally &)>;

  // `in` is the input, or its first slice.
  Placement(Context &context, const Workload &workload, const CallSettings &call, const View &in,
            Report &report);

  // The device that can read the input where it lies.
  Device &reader();

  void run(const View &in, const View &out, Progress &progress, const Task &task);

 private:
  void describe();

  Context &context_;
  Report &report_;
  bool on_host_;
  bool automatic_ = false;
  DeviceName device_;
  std::string reason_;
};

}  // namespace gpuimg
