#include <iomanip>
#include <mutex>
#include <optional>

#include "backends/gpu/operations.hpp"
#include "backends/gpu/turns.hpp"
#include "core/pool.hpp"

namespace gpuimg::gpu {
namespace {

constexpr size_t kMaxIdleLanes = 8;
constexpr int64_t kOverlappingLanes = 4;
constexpr int64_t kCannyShareBytes = 2'000'000;
constexpr int64_t kCannyBytesPerPixel = 64;  // more than any job takes on the device
constexpr const char *kDenoiseGroup = "denoise_group_size";
constexpr const char *kCannyGroup = "canny_group_size";

class GpuDevice : public Device {
 public:
  GpuDevice(std::unique_ptr<Driver> driver, const Host &host, const Tuning &tuning)
      : driver_(std::move(driver)),
        host_(host),
        denoise_group_(std::stoi(tuning.at(kDenoiseGroup))),
        canny_group_(std::stoi(tuning.at(kCannyGroup))) {}
  GpuDevice(const GpuDevice &) = delete;
  GpuDevice &operator=(const GpuDevice &) = delete;

  ~GpuDevice() override {
    try {
      driver_->with_device([&] {
        lanes_.reset();
        captured_.clear();
      });
    } catch (...) {
      return;  // the device is lost, and its memory with it
    }
  }

  Moments measure(const View &in, const SampleCurve &curve, const Stream &stream) override {
    check_precision(in.type);
    Moments moments;
    read_on_lane(in, stream, Operation::denoise,
                 [&](Lane &lane) { moments = gpu::measure(lane, in, curve); });
    return moments;
  }

  void download(const View &from, const View &to, const Stream &stream) override {
    check_precision(from.type);
    read_on_lane(from, stream, Operation::denoise, [&](Lane &lane) { gpu::download(lane, from, to); });
  }

  int64_t largest_grid(const SolveKind &kind) override {
    return gpu::largest_grid(kind, driver_->limits(), host_.memory_limit);
  }

  void denoise(const DenoiseJob &job, const View &in, const View &out, const Stream &stream,
               SliceTally &tally) override {
    for (const SampleType type : {job.precision, in.type, out.type}) {
      check_precision(type);
    }
    within_memory(
        in, out, stream, Operation::denoise, denoise_share(job, in, out), tally,
        [&](Lane &lane, const View &from, const View &to) { gpu::denoise(lane, job, from, to, tally); });
  }

  void treat(const View &in, const View &out, const Stream &stream, SliceTally &tally,
             const SliceTask &task) override {
    check_precision(in.type);
    check_precision(out.type);
    within_memory(in, out, stream, Operation::denoise, treat_share(in, out), tally,
                  [&](Lane &lane, const View &from, const View &to) {
                    gpu::treat(lane, from, to, first_slice(in, from), tally, task);
                  });
  }

  void canny(const CannyJob &job, const View &in, const View &out, const Stream &stream,
             SliceTally &tally) override {
    check_precision(in.type);
    const int64_t frames = divide_up(kCannyShareBytes, in.slice_bytes());
    within_memory(in, out, stream, Operation::canny,
                  {frames, frames * in.width * in.height * kCannyBytesPerPixel}, tally,
                  [&](Lane &lane, const View &from, const View &to) {
                    check_mask(job, from);
                    gpu::canny(lane, job, from, to, tally);
                  });
  }

  std::vector<float> sample_magnitudes(const CannyJob &job, const View &frame, const Lattice &lattice,
                                       const Stream &stream) override {
    check_precision(frame.type);
    std::vector<float> magnitudes;
    read_on_lane(frame, stream, Operation::canny, [&](Lane &lane) {
      check_mask(job, frame);
      magnitudes = gpu::sample_magnitudes(lane, job, frame, lattice);
    });
    return magnitudes;
  }

  double read_lines(const LineBatch &batch, Step *steps) override {
    double ms = 0;
    read_on_lane({}, {}, Operation::ocr, [&](Lane &lane) { ms = gpu::read_lines(lane, batch, steps); });
    return ms;
  }

  std::shared_ptr<void> pin(int64_t bytes) override {
    std::shared_ptr<void> memory;
    read_on_lane({}, {}, Operation::canny, [&](Lane &lane) { memory = lane.queue().pin(bytes); });
    return memory;
  }

  void set_pace(Operation operation, double pixel_ms) override {
    paces_.at(static_cast<size_t>(operation)) = pixel_ms;
  }

 private:
  [[nodiscard]] int group_size(Operation operation) const {
    return operation == Operation::ocr     ? TILE_UNITS
           : operation == Operation::canny ? canny_group_
                                           : denoise_group_;
  }

  void check_mask(const CannyJob &job, const View &in) {
    if (job.mask != nullptr && in.memory != Memory::host) {
      driver_->check_view(*job.mask, "mask");
      driver_->check_readable(*job.mask, "mask", in);
    }
  }

  // Call inside a catch block. Gives up the idle lanes if the failure was for lack of memory; else false.
  bool make_room() {
    if (current_failure().status != GPUIMG_ERROR_MEMORY) {
      return false;
    }
    driver_->with_device([&] { lanes_->clear(); });
    return true;
  }

  // As in_shares. If memory runs out, the unfinished slices go to one new lane, fewer at a time with each
  // try.
  template <class Work>
  void within_memory(const View &in, const View &out, const Stream &stream, Operation operation,
                     const Share &share, const SliceTally &tally, const Work &work) {
    const int64_t finished_before = tally.finished();
    const auto done = [&] { return tally.finished() - finished_before; };
    const bool on_host = in.memory == Memory::host;
    for (int64_t at_once = 0;;) {  // 0 at the first try
      try {
        if (at_once == 0) {
          in_shares(in, out, stream, operation, share, work);
          return;
        }
        on_lane(in, out, stream, operation, [&](Lane &lane) {
          for (int64_t first = done(); first < in.depth; first += at_once) {
            const int64_t count = std::min(at_once, in.depth - first);
            work(lane, in.slices(first, count), out.slices(first, count));
          }
        });
        return;
      } catch (...) {
        // In device memory, a slice counts as finished once it is enqueued, so a finished slice may be the
        // one that failed.
        const bool can_resume = on_host ? !tally.was_writing() || in.at(0, 0) != out.at(0, 0)
                                        : !tally.was_writing() && done() == 0;
        at_once = at_once == 0         ? std::min(share.slices, in.depth - done())
                  : share.is_divisible ? at_once / 2
                                       : 0;
        if (!make_room() || !can_resume || at_once == 0) {
          throw;
        }
      }
    }
  }

  // For work that writes no image, and so can be tried again once the idle lanes' memory is free.
  template <class Work>
  void read_on_lane(const View &in, const Stream &stream, Operation operation, const Work &work) {
    try {
      on_lane(in, in, stream, operation, work);
    } catch (...) {
      if (!make_room()) {
        throw;
      }
      on_lane(in, in, stream, operation, work);
    }
  }

  // Runs work(lane, from, to) on all slices. A stack in host memory goes to a few lanes, a share at a time,
  // so that kernels and both directions of the bus are busy at once. Shares still finish in order, and
  // overwrite input in order, so that after a failure another device can take over.
  template <class Work>
  void in_shares(const View &in, const View &out, const Stream &stream, Operation operation,
                 const Share &share, const Work &work) {
    const int64_t shares = divide_up(in.depth, share.slices);
    const int64_t free = driver_->limits().memory;
    const int64_t memory = std::min(free / 2, host_.memory_limit > 0 ? host_.memory_limit : free);
    // A lane blocks its thread while it waits for the device, so leave most threads for reading and writing
    // files.
    const int64_t threads = host_.workers->count();
    const int64_t lanes = std::min({std::clamp<int64_t>(threads / 3, 2, kOverlappingLanes), threads, shares,
                                    memory / std::max<int64_t>(share.bytes, 1)});
    if (in.memory != Memory::host || lanes < 2) {
      on_lane(in, out, stream, operation, [&](Lane &lane) { work(lane, in, out); });
      return;
    }
    std::atomic<int64_t> next = 0;
    Turns turns;
    host_.workers->for_each(lanes, [&](int64_t /*lane*/) {
      for (int64_t index = next++; index < shares; index = next++) {
        const int64_t count = std::min(share.slices, in.depth - index * share.slices);
        const View from = in.slices(index * share.slices, count);
        const View to = out.slices(index * share.slices, count);
        const std::function<void()> await_turn = [&] { turns.wait(index); };
        try {
          on_lane(
              from, to, {}, operation, [&](Lane &lane) { work(lane, from, to); }, &await_turn);
          turns.pass();
        } catch (...) {
          turns.fail(index);
          return;
        }
      }
    });
    turns.check();
  }

  void check_precision(SampleType type) const {
    if (type == SampleType::f64 && !driver_->limits().has_f64) {
      fail(GPUIMG_ERROR_UNSUPPORTED, "the device has no 64-bit floats; use 32-bit ones or another device");
    }
  }

  // A call that writes nothing passes one object as `in` and `out`.
  template <class Work>
  void on_lane(const View &in, const View &out, const Stream &stream, Operation operation, const Work &work,
               const std::function<void()> *await_turn = nullptr) {
    driver_->with_device([&] {
      if (in.memory != Memory::host) {
        driver_->check_view(in, "in");
        driver_->check_view(out, "out");
        driver_->check_readable(in, "in", in);
        if (&out != &in) {
          driver_->check_writable(out, in);
        }
      }
      const QueueKey key = driver_->queue_key(in, stream);
      auto lane = lanes_->lease([&](const Lane &idle) { return idle.key().serves(key); },
                                [&] {
                                  return std::make_unique<Lane>(key, driver_->create_queue(in, stream),
                                                                driver_->limits(), host_);
                                });
      try {
        lane->begin_call(group_size(operation), paces_.at(static_cast<size_t>(operation)), await_turn);
        lane->expect(in);
        work(*lane);
        if (stream.given) {
          lane->queue().submit();
        } else if (in.memory != Memory::host) {
          lane->queue().wait();
        }
        keep_captured(*lane);
      } catch (...) {
        keep_captured(*lane);
        const gpuimg_status status = current_failure().status;
        const bool drained = stream.given || drain(*lane);
        if (!drained || status == GPUIMG_ERROR_DEVICE || status == GPUIMG_ERROR_MEMORY) {
          lane.discard();
        }
        throw;
      }
    });
  }

  // After a failure, no queued work may go on touching the caller's memory.
  static bool drain(Lane &lane) {
    try {
      lane.queue().wait();
      return true;
    } catch (...) {
      return false;
    }
  }

  void keep_captured(Lane &lane) {
    if (lane.is_captured()) {
      const std::lock_guard lock(captured_mutex_);
      captured_.merge(lane.take_captured());
    }
  }

  std::unique_ptr<Driver> driver_;
  Host host_;
  int denoise_group_;
  int canny_group_;
  std::array<std::atomic<double>, 3> paces_{};  // by Operation
  std::optional<Pool<Lane>> lanes_{std::in_place, kMaxIdleLanes};
  std::mutex captured_mutex_;
  Lane::Resources captured_;
};

}  // namespace

std::string pci_address(unsigned domain, unsigned bus, unsigned device) {
  return join("pci ", std::hex, std::setfill('0'), std::setw(4), domain, ':', std::setw(2), bus, ':',
              std::setw(2), device);
}

std::vector<Tunable> group_size_tunables() {
  return {{kDenoiseGroup, Operation::denoise, {"256", "128", "64"}},
          {kCannyGroup, Operation::canny, {"256", "128", "64"}}};
}

std::unique_ptr<Device> make_device(std::unique_ptr<Driver> driver, const Host &host, const Tuning &tuning) {
  return std::make_unique<GpuDevice>(std::move(driver), host, tuning);
}

}  // namespace gpuimg::gpu
