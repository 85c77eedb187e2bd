#pragma once

#include <condition_variable>
#include <mutex>

namespace gpuimg::gpu {

// Lets threads that work on numbered shares pass a point in the order of their numbers.
class Turns {
 public:
  // Thrown at the shares after one that failed, since their turn never comes.
  struct Abandoned {};

  void wait(int64_t share) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return current_ == share || failed_ < share; });
    if (failed_ < share) {
      throw Abandoned{};
    }
  }

  // By the share whose turn it is.
  void pass() {
    const std::lock_guard lock(mutex_);
    ++current_;
    changed_.notify_all();
  }

  // Call inside a catch block.
  void fail(int64_t share) {
    const std::lock_guard lock(mutex_);
    if (share < failed_) {
      failed_ = share;
      failure_ = std::current_exception();
    }
    changed_.notify_all();
  }

  // Once all threads are done: throws what the earliest share that failed did.
  void check() const {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int64_t current_ = 0;
  int64_t failed_ = INT64_MAX;
  std::exception_ptr failure_;
};

}  // namespace gpuimg::gpu
