#pragma once

#include <map>

#include "ocr/line_queue.hpp"
#include "runtime/choice/placement.hpp"

namespace gpuimg {

// Gathers the lines of many pages into batches, each for one network, and runs them on the call's devices.
// The methods, and the deliveries of the jobs that they give, run one at a time.
class LineBatches {
 public:
  using Failures = std::map<int64_t, Failure>;  // by the page's place in the call
  using Receiver = std::function<void(const LineQueue::Lines &, const Failures &)>;

  // Whether more lines are to be expected.
  struct Outlook {
    bool pages_can_start = false;
    bool pages_are_at_work = false;
  };

  // `window` is the bytes that the waiting pages may hold. `receive` hears of each batch that has been read.
  LineBatches(Context &context, int64_t window, Receiver receive, Report &report);

  // The job that chooses and opens the devices, and then calls `when_open`.
  Workers::Job open(const Workload &workload, const std::string &device, std::function<void()> when_open);

  // Queues the lines that the page wants.
  void add(int64_t page, PageWork &work);

  // These give no job if no batch is due.
  Workers::Job feed_gpu(const Outlook &outlook);
  Workers::Job feed_cpu(const Outlook &outlook);

  void finish_report(double ms);

 private:
  struct Batch {
    size_t device = 0;
    LineQueue::Lines lines;
  };

  LineQueue *due_queue(const LineQueue::Size &full, bool more_can_come);
  Workers::Job read(Batch batch);
  double read_lines(size_t device, const LineQueue::Lines &lines, Failures &failures);

  Context &context_;
  int64_t window_;
  Receiver receive_;
  Report &report_;
  std::optional<Placement> placement_;
  std::vector<const DeviceInfo *> devices_;
  std::vector<int> running_;              // batches, on each device
  std::map<uint64_t, LineQueue> queues_;  // by the network's id
  std::deque<Batch> sealed_;              // for the CPU
  double network_ms_ = 0;
  int64_t lines_read_ = 0;
  int64_t steps_read_ = 0;
};

}  // namespace gpuimg
