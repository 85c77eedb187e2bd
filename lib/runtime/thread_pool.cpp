#include "runtime/thread_pool.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "core/headroom.hpp"
#include "core/report.hpp"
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

// The pool in whose arena this thread is running a loop or a task.
thread_local const Workers *current_pool = nullptr;

class Inside {
 public:
  Inside(const Workers *pool, const void *loop) : order_(loop), outer_(std::exchange(current_pool, pool)) {}
  Inside(const Inside &) = delete;
  Inside &operator=(const Inside &) = delete;
  ~Inside() { current_pool = outer_; }

 private:
  Ordered order_;
  const Workers *outer_;
};

template <class Task>
auto inside(const Workers *pool, const void *loop, const Task &task) {
  return [pool, loop, &task](auto &&...arguments) {
    const Inside scope(pool, loop);
    return task(arguments...);
  };
}

// When an arena is full, oneTBB hands a caller's whole loop to some other thread in it, even to another
// caller. So the arena has seats that only callers take, and one who finds none free works on its own thread
// until it does.
constexpr int kSeats = 4;

class Seat {
 public:
  explicit Seat(std::atomic<int> &taken) : taken_(taken), is_free_(taken++ < kSeats) {}
  Seat(const Seat &) = delete;
  Seat &operator=(const Seat &) = delete;
  ~Seat() { --taken_; }

  [[nodiscard]] bool is_free() const { return is_free_; }

 private:
  std::atomic<int> &taken_;
  bool is_free_;
};

class ThreadPool : public Workers {
 public:
  explicit ThreadPool(int threads) : threads_(threads), arena_(threads - 1 + kSeats, kSeats) {}

  // oneTBB's threads do not survive a fork, and it cannot start them again.
  [[nodiscard]] int count() const override { return fork_generation() == 0 ? threads_ : 1; }

  void for_each(int64_t tasks, const std::function<void(int64_t)> &task) override {
    for (int64_t first = 0; first < tasks; ++first) {
      if (tasks - first > 1 && in_arena(&task, [&](tbb::task_group_context &group) {
            tbb::parallel_for(first, tasks, inside(this, &task, task), tbb::simple_partitioner(), group);
          })) {
        return;
      }
      task(first);
    }
  }

  void in_order(int64_t tasks, int64_t window, const std::function<Delivery(int64_t)> &task) override {
    for (int64_t first = 0; first < tasks; ++first) {
      if (tasks - first > 1 && in_arena(&task, [&](tbb::task_group_context &group) {
            run_in_order(first, tasks, window, task, group);
          })) {
        return;
      }
      task(first)();
    }
  }

  void schedule(const std::function<Job()> &next) override {
    while (!in_arena(&next, [&](tbb::task_group_context &context) { run_jobs(next, context); })) {
      const Job job = next();
      if (!job) {
        return;
      }
      job()();
    }
  }

  // oneTBB starts its threads when they are first needed, and ends the process if it cannot.
  void start_threads() {
    constexpr double kLongestWaitMs = 100;  // they may be busy for another context
    const Stopwatch stopwatch;
    std::atomic<int> started = 0;
    for_each(threads_, [&](int64_t /*thread*/) {
      for (++started; started < threads_ && stopwatch.ms() < kLongestWaitMs;) {
        std::this_thread::yield();
      }
    });
  }

 private:
  void run_in_order(int64_t next, int64_t tasks, int64_t window, const std::function<Delivery(int64_t)> &task,
                    tbb::task_group_context &group) {
    const auto number = [&](tbb::flow_control &flow) {
      if (next == tasks) {
        flow.stop();
      }
      return next++;
    };
    const auto deliver = [](const Delivery &delivery) { delivery(); };
    const auto stages =
        tbb::make_filter<void, int64_t>(tbb::filter_mode::serial_in_order, number) &
        tbb::make_filter<int64_t, Delivery>(tbb::filter_mode::parallel, inside(this, &task, task)) &
        tbb::make_filter<Delivery, void>(tbb::filter_mode::serial_in_order, inside(this, &task, deliver));
    tbb::parallel_pipeline(window, stages, group);
  }

  void run_jobs(const std::function<Job()> &next, tbb::task_group_context &context) {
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
          const Inside task(this, &next);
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
  }

  // Runs `loop` from this thread with the others' help. False if that cannot be had now.
  // A waiting thread must not pick up an outer task, which could want a lock or a lease that it holds.
  // And a loop must not be cut short, unseen, because an outer one was cancelled.
  template <class Loop>
  bool in_arena(const void *name, const Loop &loop) {
    std::optional<Seat> seat;
    if (count() == 1 || (current_pool != this && !seat.emplace(seats_taken_).is_free())) {
      return false;
    }
    const Ordered scope(name);
    tbb::task_group_context group(tbb::task_group_context::isolated);
    arena_.execute(inside(this, name, [&] { tbb::this_task_arena::isolate([&] { loop(group); }); }));
    return true;
  }

  int threads_;
  std::atomic<int> seats_taken_ = 0;
  tbb::task_arena arena_;
};

// So many that their stacks, and the heaps that glibc reserves for them, leave most addresses to the work.
int affordable(int threads) {
  constexpr int64_t kBytesOfAThread = 72 * kMebibyte;
  while (threads > 1 && !has_headroom(3 * kBytesOfAThread * (threads - 1))) {
    --threads;
  }
  return threads;
}

}  // namespace

std::unique_ptr<Workers> make_thread_pool(int threads) {
  if (fork_generation() > 0 || (addresses_are_limited() && affordable(2) == 1)) {
    return std::make_unique<ThreadPool>(1);
  }
  // oneTBB prints a warning when asked for more threads than cores.
  const int cores = tbb::info::default_concurrency();
  threads = threads == 0 ? cores : std::min(threads, cores);
  if (!addresses_are_limited()) {
    return std::make_unique<ThreadPool>(threads);
  }
  auto pool = std::make_unique<ThreadPool>(affordable(threads));
  pool->start_threads();
  return pool;
}

}  // namespace gpuimg
