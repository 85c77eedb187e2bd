#include "runtime/choice/spread.hpp"

#include <future>
#include <mutex>
#include <utility>

#include "core/report.hpp"

namespace gpuimg {
namespace {

constexpr int64_t kSharesPerDevice = 16;

class Dealer {
 public:
  Dealer(size_t devices, int64_t slices)
      : slices_(slices),
        share_(std::max<int64_t>(slices / (kSharesPerDevice * static_cast<int64_t>(devices)), 1)),
        next_(share_ * static_cast<int64_t>(devices)),
        rates_(devices) {}

  // Every device starts with a share of its own.
  int64_t serve(size_t device, const std::function<void(size_t, int64_t, int64_t)> &work) {
    int64_t done = 0;
    for (int64_t first = share_ * static_cast<int64_t>(device); first < slices_;) {
      const int64_t count = std::min(share_, slices_ - first);
      const Stopwatch stopwatch;
      try {
        work(device, first, count);
      } catch (...) {
        const std::lock_guard lock(mutex_);
        next_ = slices_;
        throw;
      }
      done += count;
      first = next_share(device, static_cast<double>(count) / stopwatch.ms());
    }
    return done;
  }

 private:
  // A slow device gets no more work once a faster one would finish all the rest before the slow one finished
  // a share.
  int64_t next_share(size_t device, double rate) {
    const std::lock_guard lock(mutex_);
    rates_[device] = rate;
    const double fastest = *std::max_element(rates_.begin(), rates_.end());
    if (static_cast<double>(slices_ - next_ + share_) / fastest < static_cast<double>(share_) / rate) {
      rates_[device] = 0;
      return slices_;
    }
    return std::exchange(next_, next_ + share_);
  }

  int64_t slices_;
  int64_t share_;
  std::mutex mutex_;
  int64_t next_;
  std::vector<double> rates_;  // slices a millisecond of the devices still at work
};

}  // namespace

std::vector<int64_t> spread(size_t devices, int64_t slices,
                            const std::function<void(size_t, int64_t, int64_t)> &work) {
  Dealer dealer(devices, slices);
  std::vector<std::future<int64_t>> threads;
  for (size_t device = 1; device < devices; ++device) {
    threads.push_back(std::async(std::launch::async, [&, device] { return dealer.serve(device, work); }));
  }
  std::vector<int64_t> done = {dealer.serve(0, work)};
  for (std::future<int64_t> &thread : threads) {
    done.push_back(thread.get());
  }
  return done;
}

}  // namespace gpuimg
