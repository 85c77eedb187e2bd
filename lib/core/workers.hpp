#pragma once

#include <cstdint>
#include <functional>

namespace gpuimg {

// A context's CPU threads. Modules get them through this interface, so that one setting limits all work.
// An exception from a task stops the others and reaches the caller.
class Workers {
 public:
  using Delivery = std::function<void()>;
  using Job = std::function<Delivery()>;

  virtual ~Workers() = default;
  [[nodiscard]] virtual int count() const = 0;

  // Runs task(0) to task(tasks - 1) in any order. May be nested.
  virtual void for_each(int64_t tasks, const std::function<void(int64_t)> &task) = 0;

  // Starts tasks in order, runs them in parallel, and runs what each returns in order, one at a time.
  // At most `window` tasks are between their start and their delivery.
  virtual void in_order(int64_t tasks, int64_t window, const std::function<Delivery(int64_t)> &task) = 0;

  // Keeps the threads busy with the jobs that next() gives, until it has none and none is running. It is
  // asked again after each job. next() and what the jobs return run one at a time, and should be brief.
  virtual void schedule(const std::function<Job()> &next) = 0;

  // Cuts [0, size) into `parts` even ranges and runs task(begin, end) on each.
  void for_ranges(int64_t size, int64_t parts, const std::function<void(int64_t, int64_t)> &task) {
    for_each(parts, [&](int64_t part) { task(size * part / parts, size * (part + 1) / parts); });
  }
};

}  // namespace gpuimg
