#pragma once

#include <functional>
#include <memory>

#include "backends/gpu/driver.hpp"

namespace gpuimg::gpu {

// Pinned memory between ordinary host memory and a device. A driver would stage such a copy on one thread, at
// a fraction of the bus's speed; here all threads do it.
class Relay {
 public:
  struct Upload {
    const void *from;
    const DeviceBuffer &to;
    int64_t bytes;
  };
  // `launch` and `await_result` run on the calling thread, and `write_row` on any.
  struct RoundTrip {
    Upload input;
    std::function<void()> launch;
    std::function<void()> await_result;
    const View &out;
    std::function<void(int64_t y, int64_t z)> write_row;
  };

  Relay(Queue &queue, const Host &host)
      : queue_(queue), workers_(*host.workers), is_allowed_(host.memory_limit == 0) {}

  // Whether relaying this memory would pay.
  [[nodiscard]] bool suits(const void *host, int64_t bytes) const;

  // Sends each part as soon as it is staged, and does not wait for the last. These two leave the copy to the
  // driver if the memory does not suit, or if none can be pinned.
  void upload(const Upload &upload);
  void download(const DeviceBuffer &from, void *to, int64_t bytes);
  // With `threads_may_wait`, the threads that staged the input stay for a moment to write the output, which
  // saves waking them again.
  void run(const RoundTrip &trip, bool threads_may_wait);

  // Pinned memory for results, valid until the next download. The second gives null for an error.
  void *landing(int64_t bytes) { return reserve(landing_, bytes); }
  void *try_landing(int64_t bytes) { return try_reserve(landing_, bytes); }

 private:
  struct Pinned {
    std::shared_ptr<void> memory;
    int64_t bytes = 0;
  };

  // Null if the driver should do this copy.
  void *staging_for(const Upload &upload);
  void *reserve(Pinned &pinned, int64_t bytes);
  void *try_reserve(Pinned &pinned, int64_t bytes);

  Queue &queue_;
  Workers &workers_;
  bool is_allowed_;
  Pinned staging_;
  Pinned landing_;
  bool is_sending_ = false;  // the device may still be reading staging_
};

}  // namespace gpuimg::gpu
