#pragma once

#include <algorithm>
#include <mutex>

#include "core/error.hpp"

namespace gpuimg {

struct ProgressCallback {
  gpuimg_progress_callback function = nullptr;
  void *user_data = nullptr;
};

// Counts finished work from any thread, and turns the caller's wish to stop into an exception.
class Progress {
 public:
  Progress() = default;
  Progress(ProgressCallback callback, int64_t total) : callback_(callback), total_(total) {}

  // advance(0) only asks whether to go on.
  void advance(int64_t units) {
    if (callback_.function == nullptr) {
      return;
    }
    const std::lock_guard lock(mutex_);
    done_ = std::min(done_ + units, total_);
    cancelled_ = cancelled_ || callback_.function(callback_.user_data, done_, total_) != 0;
    if (cancelled_) {
      fail(GPUIMG_ERROR_CANCELLED, "cancelled by the progress callback");
    }
  }

  // Reports whatever is left of a total that was only an estimate.
  void complete() {
    if (done_ < total_) {
      advance(total_);
    }
  }

 private:
  ProgressCallback callback_;
  int64_t total_ = 0;
  int64_t done_ = 0;
  bool cancelled_ = false;
  std::mutex mutex_;
};

}  // namespace gpuimg
