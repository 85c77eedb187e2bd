// The little that CUDA and OpenCL must each supply; the rest of this folder makes a Device out of it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "interface/backend.hpp"
#include "kernels/common/kernel_list.hpp"

namespace gpuimg::gpu {

// Something on the device. Destroying it is safe while work that uses it is still queued.
class Resource {
 public:
  virtual ~Resource() = default;
};

class DeviceBuffer : public Resource {
 public:
  // A device pointer or a cl_mem.
  [[nodiscard]] virtual void *handle() const = 0;
};

// `planes` grids of width x height x depth reals, with rows padded to 2 * (width / 2 + 1) and no other gaps.
struct FftShape {
  int64_t width = 0;
  int64_t height = 0;
  int64_t depth = 0;  // 1 in 2-D
  int64_t planes = 0;
  bool f64 = false;

  bool operator==(const FftShape &) const = default;
};

// Enqueues unnormalised transforms in place, between reals and the half spectrum, on the queue that planned
// it.
class Fft : public Resource {
 public:
  virtual void forward(void *buffer) = 0;
  virtual void inverse(void *buffer) = 0;
};

// Enqueues a recorded sequence of launches at the cost of one.
class Recording : public Resource {
 public:
  virtual void replay() = 0;
};

struct Argument {
  const void *value;
  size_t size;
};

struct Launch {
  Kernel kernel;
  bool f64 = false;               // the precision of `real`
  int64_t threads = 0;            // at least this many, in work-groups of any size; or else
  int64_t tiles = 0;              // exactly this many work-groups, of tile_threads each
  int group_size = 0;             // wished for `threads`; the kernel's own limit comes first
  int tile_threads = TILE_UNITS;  // OpenCL may give fewer
  int64_t local_bytes = 0;        // CUDA's dynamic shared memory, or the size of OpenCL's last argument
  bool starts_early = false;      // the kernel has AWAIT_EARLIER_KERNELS
};

// Work runs in the order in which it was enqueued. Used by one thread at a time.
class Queue {
 public:
  virtual ~Queue() = default;

  virtual std::unique_ptr<DeviceBuffer> allocate(int64_t bytes) = 0;
  // These two return once the host memory is the caller's again.
  virtual void upload(const void *from, const DeviceBuffer &to, int64_t offset, int64_t bytes) = 0;
  virtual void download(const DeviceBuffer &from, void *to, int64_t bytes) = 0;
  // From pinned memory, which must stay as it is until the queue has been waited for.
  virtual void start_upload(const void *from, const DeviceBuffer &to, int64_t offset, int64_t bytes) {
    upload(from, to, offset, bytes);
  }
  // A buffer that is the host memory itself, if the device shares that memory; else null.
  virtual std::unique_ptr<DeviceBuffer> share(void * /*host*/, int64_t /*bytes*/, bool /*written*/) {
    return nullptr;
  }
  // Waits until what kernels wrote to a shared buffer can be read on the host.
  virtual void reclaim(const DeviceBuffer & /*shared*/, int64_t /*bytes*/) {}

  // Whether the driver is likely to copy this memory through a buffer of its own, on one thread.
  virtual bool is_pageable(const void * /*host*/) { return false; }
  // As Device::pin. It may outlive the queue.
  virtual std::shared_ptr<void> pin(int64_t bytes) = 0;
  // The handle by which kernels can write to memory from pin(); null if they cannot.
  virtual void *handle_of_pinned(void * /*pinned*/) { return nullptr; }

  // Each of the launches that follow may take this long. Where a watchdog may stop it, the queue cuts it up.
  virtual void expect(double /*ms*/) {}
  virtual void launch(const Launch &launch, std::span<const Argument> arguments) = 0;
  virtual std::unique_ptr<Fft> plan(const FftShape &shape) = 0;
  // Records the kernels that `enqueue` launches, without running them; it must enqueue nothing else. Null,
  // and `enqueue` not called, if the driver cannot.
  virtual std::unique_ptr<Recording> record(const std::function<void()> & /*enqueue*/) { return nullptr; }
  // Sees to it that enqueued work starts without anyone waiting for it.
  virtual void submit() {}
  virtual void wait() = 0;

  // Whether the caller is capturing this queue into a graph of its own.
  virtual bool is_captured() { return false; }
};

// Tells apart the queues that calls need; calls that one key serves may use its Queue, one after another.
struct QueueKey {
  const void *stream = nullptr;
  uintptr_t scope = 0;  // whatever else the driver must tell apart
  // A new stream may get the handle of a destroyed one whose work still runs. Empty if that cannot be told.
  std::optional<uint64_t> serial;

  [[nodiscard]] bool serves(const QueueKey &wanted) const {
    return stream == wanted.stream && scope == wanted.scope && (!wanted.serial || serial == wanted.serial);
  }
};

struct DeviceLimits {
  int64_t memory = 0;  // the most bytes that were seen free, as far as the driver tells
  int64_t max_allocation = 0;
  bool has_f64 = true;      // then the kernels' `wide` is double
  int64_t local_bytes = 0;  // the most that a work-group can have
  bool has_tensor_cores = false;
  int64_t units = 1;  // multiprocessors
  int64_t max_group_size = 1;
  int64_t team_size = 1;         // the kernels' TEAM_SIZE
  bool fuses_transforms = true;  // or else leaves them all to an FFT library
};

// One device. Safe to call from many threads.
class Driver {
 public:
  virtual ~Driver() = default;

  [[nodiscard]] virtual DeviceLimits limits() = 0;
  // Runs `work` with the calling thread prepared for this device. Everything else here happens inside it.
  virtual void with_device(const std::function<void()> &work) { work(); }
  // Fails unless a view in device memory lies on this device, as far as the driver can tell.
  virtual void check_view(const View &view, const char *name) = 0;
  // Fails unless kernels that work on `in` may read the view, which may be `in`; or may write `out`.
  virtual void check_readable(const View & /*view*/, const char * /*name*/, const View & /*in*/) {}
  virtual void check_writable(const View & /*out*/, const View & /*in*/) {}
  // For a call whose input is `in`: the caller's stream if given; else one that is ordered as users expect.
  virtual QueueKey queue_key(const View &in, const Stream &stream) = 0;
  virtual std::unique_ptr<Queue> create_queue(const View &in, const Stream &stream) = 0;
};

// For DeviceInfo::hardware.
std::string pci_address(unsigned domain, unsigned bus, unsigned device);

// What make_device takes from the tuning; a backend adds its own tunables to these.
std::vector<Tunable> group_size_tunables();

std::unique_ptr<Device> make_device(std::unique_ptr<Driver> driver, const Host &host, const Tuning &tuning);

}  // namespace gpuimg::gpu
