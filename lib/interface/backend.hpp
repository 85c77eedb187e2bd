// The interface of the modules that compute: cpu, cuda, opencl.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/cache.hpp"
#include "core/moments.hpp"
#include "core/workers.hpp"
#include "interface/jobs.hpp"
#include "interface/lines.hpp"
#include "interface/module.hpp"
#include "interface/workbench.hpp"

namespace gpuimg {

struct DeviceInfo {
  std::string id;
  std::string name;
  std::string backend;
  std::string driver;
  std::string note;
  // Equal where two entries are one piece of hardware: "pci 0000:3b:00" if the driver tells. May be empty.
  std::string hardware;
  int64_t memory_bytes = 0;
  bool is_gpu = false;
  bool has_f64 = true;
  bool shares_host_memory = false;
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
  Cache *cache = nullptr;
  int64_t memory_limit = 0;  // bytes; 0 for none
};

// A setting that changes a device's speed, never its answers. Tuning tries each choice; the first is the
// default.
struct Tunable {
  std::string name;
  Operation operation;
  std::vector<std::string> choices;
};

// Choices by name, from the device's profile. Each is one that the device offers.
using Tuning = std::map<std::string, std::string>;

// One device as one context uses it, with its plans and scratch memory. Safe to call from many threads.
// `in` and `out` are both in host memory or both in this device's.
class Device {
 public:
  virtual ~Device() = default;

  // Of the finite values that the curve gives, alpha aside. Waits for the stream.
  virtual Moments measure(const View &in, const SampleCurve &curve, const Stream &stream) = 0;
  // Copies a view in this device's memory to a host view of its shape and type. Waits for the stream.
  virtual void download(const View &from, const View &to, const Stream &stream) = 0;
  // The most grid points that one solve may have, given the device's memory and the memory limit.
  virtual int64_t largest_grid(const SolveKind &kind) = 0;
  virtual void denoise(const DenoiseJob &job, const View &in, const View &out, const Stream &stream,
                       SliceTally &tally) = 0;
  // Runs the task on each slice, several at once, and copies alpha. Waits for the stream.
  virtual void treat(const View &in, const View &out, const Stream &stream, SliceTally &tally,
                     const SliceTask &task) = 0;
  virtual void canny(const CannyJob &job, const View &in, const View &out, const Stream &stream,
                     SliceTally &tally) = 0;
  // One frame's gradient magnitudes in the float arithmetic, at the lattice's points; -1 outside the mask.
  // Waits for the stream.
  virtual std::vector<float> sample_magnitudes(const CannyJob &job, const View &frame, const Lattice &lattice,
                                               const Stream &stream) = 0;
  // Fills in the batch's steps. Returns the milliseconds that computing took, copies aside.
  virtual double read_lines(const LineBatch &batch, Step *steps) = 0;

  // Host memory that this device copies fastest, aligned as a Buffer's. It may outlive the device.
  virtual std::shared_ptr<void> pin(int64_t bytes) = 0;

  // The most that one kernel of the operation is expected to take for each pixel, so that launches can be
  // kept short.
  virtual void set_pace(Operation /*operation*/, double /*pixel_ms*/) {}
};

// The CPU also lends its FFT to filter design and its gradients to sub-pixel points, so that neither depends
// on the device.
class HostDevice : public Device {
 public:
  // |FFT|^2 over the half spectrum of `patch` (packed), zero-padded to the given size, in its precision:
  // f32 or f64. The same patch gives the same bits.
  virtual std::vector<double> power_spectrum(const View &patch, int64_t width, int64_t height,
                                             int64_t depth) = 0;
  // The orthonormal sine transform of type I, which is its own inverse.
  virtual std::vector<double> sine_transform(std::span<const double> values) = 0;
  // One frame's gradients in the float arithmetic, into packed planes.
  virtual void gradients(const CannyJob &job, const View &frame, float *gx, float *gy) = 0;
};

// One for each module and process. Safe to call from many threads.
class Backend {
 public:
  virtual ~Backend() = default;

  // Asks the driver. A device's place in the listing is its index.
  virtual Listing list() = 0;
  virtual std::vector<Tunable> tunables(int index) = 0;
  // `tuning` has a choice for every tunable.
  virtual std::unique_ptr<Device> open(int index, const Host &host, const Tuning &tuning) = 0;
  // The index of the device that holds a view in this backend's kind of memory.
  virtual int owner(const View &view, const Stream &stream) = 0;
};

}  // namespace gpuimg
