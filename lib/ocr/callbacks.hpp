#pragma once

#include <atomic>
#include <mutex>

#include "core/progress.hpp"
#include "ocr/ocr.hpp"

namespace gpuimg {

// The caller's callbacks, one at a time. Once one has asked to stop, none is called again, and pages under
// way are abandoned.
class Callbacks {
 public:
  Callbacks(const PageReceiver &receive, ProgressCallback progress, int64_t pages)
      : receive_(receive), progress_(progress, pages) {}

  // Call once the settings have been checked, before any page is read.
  void start() { progress_.advance(0); }

  void deliver(const PageOrigin &origin, const TextElement &page) {
    const std::lock_guard lock(mutex_);
    call([&] {
      receive_(origin, page);
      progress_.advance(1);
    });
  }

  // Throws if the call is to stop. A slow page callback does not hold it up.
  void poll() {
    constexpr double kIntervalMs = 50;
    throw_if_stopped();
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (lock.owns_lock() && since_asked_.ms() >= kIntervalMs) {
      call([&] { progress_.advance(0); });
    }
  }

  // Call inside a catch block. Throws the first cause of the stop.
  [[noreturn]] void stop() {
    std::call_once(stop_once_, [&] {
      cause_ = current_failure();
      stopped_ = true;
    });
    fail(cause_.status, cause_.message);
  }

 private:
  void call(const std::function<void()> &callbacks) {
    try {
      throw_if_stopped();
      callbacks();
      since_asked_ = {};
    } catch (...) {
      stop();
    }
  }

  void throw_if_stopped() const {
    if (stopped_) {
      fail(cause_.status, cause_.message);
    }
  }

  const PageReceiver &receive_;
  Progress progress_;
  std::mutex mutex_;
  Stopwatch since_asked_;
  std::once_flag stop_once_;
  std::atomic<bool> stopped_ = false;
  Failure cause_;
};

}  // namespace gpuimg
