#pragma once

#include <condition_variable>
#include <mutex>

#include "core/error.hpp"

namespace gpuimg {

// Keeps the pages that are being read at one time within a context's memory limit, by making threads wait.
class MemoryBudget {
 public:
  class Share {
   public:
    Share(MemoryBudget &budget, int64_t bytes) : budget_(budget), bytes_(bytes) {
      if (bytes > budget.limit_) {
        constexpr int64_t kMiB = 1 << 20;
        fail(GPUIMG_ERROR_LIMIT, "reading it needs about ", bytes / kMiB + 1,
             " MiB, but the memory limit is ", budget.limit_ / kMiB, " MiB; raise the limit");
      }
      std::unique_lock lock(budget.mutex_);
      budget.freed_.wait(lock, [&] { return bytes <= budget.limit_ - budget.used_; });
      budget.used_ += bytes;
    }
    Share(const Share &) = delete;
    Share &operator=(const Share &) = delete;
    ~Share() {
      const std::lock_guard lock(budget_.mutex_);
      budget_.used_ -= bytes_;
      budget_.freed_.notify_all();
    }

   private:
    MemoryBudget &budget_;
    int64_t bytes_;
  };

  // 0 is no limit.
  explicit MemoryBudget(int64_t limit) : limit_(limit == 0 ? INT64_MAX : limit) {}

 private:
  int64_t limit_;
  int64_t used_ = 0;
  std::mutex mutex_;
  std::condition_variable freed_;
};

}  // namespace gpuimg
