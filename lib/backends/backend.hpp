// The interface of the modules that compute: cpu, cuda, opencl.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "backends/jobs.hpp"
#include "backends/module.hpp"
#include "core/moments.hpp"
#include "core/workers.hpp"

namespace gpuimg {

struct DeviceInfo {
  std::string id;
  std::string name;
  std::string backend;
  std::string driver;
  std::string note;
  int64_t memory_bytes = 0;
  bool is_gpu = false;
  bool has_f64 = true;
};

struct Unavailable {
  std::string backend;
  std::string why;
  std::string cure;
};

struct Listing {
  std::vector<DeviceInfo> devices;
  std::vector<Unavailable> unavailable;
};

// What a context lends to its devices. It outlives them.
struct Host {
  Workers *workers = nullptr;
  int64_t memory_limit = 0;  // bytes; 0 for none
};

// One device as one context uses it, with its plans and scratch memory. Safe to call from many threads.
// `in` and `out` are both in host memory or both in this device's.
class Device {
 public:
  virtual ~Device() = default;

  // Of the finite samples, alpha aside. Waits for the stream.
  virtual Moments measure(const View &in, const Stream &stream) = 0;
  virtual void denoise(const DenoiseJob &job, const View &in, const View &out, const Stream &stream,
                       SliceTally &tally) = 0;
  virtual void canny(const CannyJob &job, const View &in, const View &out, const Stream &stream,
                     SliceTally &tally) = 0;
};

// The CPU also lends its FFT to filter design, so that every device solves with the same spectrum.
class HostDevice : public Device {
 public:
  // |FFT|^2 over the half spectrum of `patch` (packed, f64), zero-padded to width x height.
  virtual std::vector<double> power_spectrum(const View &patch, int64_t width, int64_t height) = 0;
};

// One for each module and process. Safe to call from many threads.
class Backend {
 public:
  virtual ~Backend() = default;

  // Asks the driver. A device's place in the listing is its index.
  virtual Listing list() = 0;
  virtual std::unique_ptr<Device> open(int index, const Host &host) = 0;
  // The index of the device that holds a view in this backend's kind of memory.
  virtual int owner(const View &view, const Stream &stream) = 0;
};

}  // namespace gpuimg
