#include "runtime/thread_pool.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "runtime/fork_guard.hpp"

#ifdef GPUIMG_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace gpuimg {
namespace {

// ThreadSanitizer cannot see how oneTBB orders tasks, so this file is built without it, and tells it instead:
// what happened before one of these ended has happened before the next of the same loop begins.
class Ordered {
 public:
#ifdef GPUIMG_THREAD_SANITIZER
  explicit Ordered(const void *loop) : loop_(const_cast<void *>(loop)) {
    __tsan_release(loop_);
    __tsan_acquire(loop_);
  }
  ~Ordered() {
    __tsan_release(loop_);
    __tsan_acquire(loop_);
  }

 private:
  void *loop_;
#else
  explicit Ordered(const void * /*loop*/) {}
#endif
};

template <class Task>
auto ordered(const void *loop, const Task &task) {
  return [loop, &task](auto &&...arguments) {
    const Ordered scope(loop);
    return task(arguments...);
  };
}

class ThreadPool : public Workers {
 public:
  explicit ThreadPool(int threads) : threads_(threads), arena_(threads) {}

  // oneTBB's threads do not survive a fork, and it cannot start them again.
  [[nodiscard]] int count() const override { return fork_generation() == 0 ? threads_ : 1; }

  void for_each(int64_t tasks, const std::function<void(int64_t)> &task) override {
    if (serial(tasks)) {
      for (int64_t i = 0; i < tasks; ++i) {
        task(i);
      }
      return;
    }
    in_arena(&task, [&](tbb::task_group_context &group) {
      tbb::parallel_for(int64_t{0}, tasks, ordered(&task, task), tbb::simple_partitioner(), group);
    });
  }

  void in_order(int64_t tasks, int64_t window, const std::function<Delivery(int64_t)> &task) override {
    if (serial(tasks)) {
      for (int64_t i = 0; i < tasks; ++i) {
        task(i)();
      }
      return;
    }
    int64_t next = 0;
    const auto number = [&](tbb::flow_control &flow) {
      if (next == tasks) {
        flow.stop();
      }
      return next++;
    };
    const auto deliver = [](const Delivery &delivery) { delivery(); };
    const auto stages =
        tbb::make_filter<void, int64_t>(tbb::filter_mode::serial_in_order, number) &
        tbb::make_filter<int64_t, Delivery>(tbb::filter_mode::parallel, ordered(&task, task)) &
        tbb::make_filter<Delivery, void>(tbb::filter_mode::serial_in_order, ordered(&task, deliver));
    in_arena(&task, [&](tbb::task_group_context &group) { tbb::parallel_pipeline(window, stages, group); });
  }

  void schedule(const std::function<Job()> &next) override {
    if (count() == 1) {
      while (const Job job = next()) {
        job()();
      }
      return;
    }
    in_arena(&next, [&](tbb::task_group_context &context) {
      tbb::task_group group(context);
      std::mutex mutex;
      int running = 0;
      bool has_thrown = false;  // and may have left the caller's state half changed
      const std::function<void(const Delivery &)> after = [&](const Delivery &delivery) {
        const std::lock_guard lock(mutex);
        if (std::exchange(has_thrown, true)) {
          return;
        }
        delivery();
        for (Job job; running < threads_ && (job = next()); ++running) {
          const Ordered start(&next);
          group.run([&, job = std::exchange(job, nullptr)] {
            const Ordered task(&next);
            const Delivery result = job();
            after([&] {
              --running;
              result();
            });
          });
        }
        has_thrown = false;
      };
      group.run_and_wait([&] { after([] {}); });
    });
  }

 private:
  [[nodiscard]] bool serial(int64_t tasks) const { return tasks <= 1 || count() == 1; }

  // A waiting thread must not pick up an outer task, which could want a lock or a lease that it holds.
  // And a loop must not be cut short, unseen, because an outer one was cancelled.
  template <class Loop>
  void in_arena(const void *name, const Loop &loop) {
    const Ordered scope(name);
    tbb::task_group_context group(tbb::task_group_context::isolated);
    arena_.execute(ordered(name, [&] { tbb::this_task_arena::isolate([&] { loop(group); }); }));
  }

  int threads_;
  tbb::task_arena arena_;
};

}  // namespace

std::unique_ptr<Workers> make_thread_pool(int threads) {
  // oneTBB prints a warning when asked for more threads than cores.
  const int cores = fork_generation() == 0 ? tbb::info::default_concurrency() : 1;
  return std::make_unique<ThreadPool>(threads == 0 ? cores : std::min(threads, cores));
}

}  // namespace gpuimg
