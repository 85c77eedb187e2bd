#include "runtime/thread_pool.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "core/headroom.hpp"
#include "core/report.hpp"
#include "runtime/fork_guard.hpp"

#ifdef GPUIMG_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace gpuimg {
namespace {

// ThreadSanitizer cannot see how oneTBB orders tasks, so this file is built without it, and tells it instead:
// what a thread did before it announced a mark has happened before another observes that mark.
#ifdef GPUIMG_THREAD_SANITIZER
void announce(const void *mark) {
  __tsan_release(const_cast<void *>(mark));
}
void observe(const void *mark) {
  __tsan_acquire(const_cast<void *>(mark));
}
#else
void announce(const void * /*mark*/) {}
void observe(const void * /*mark*/) {}
#endif

// Lives while a thread waits for tasks, and then observes the mark that they announced at their end.
class Join {
 public:
  explicit Join(const void *end) : end_(end) {}
  Join(const Join &) = delete;
  Join &operator=(const Join &) = delete;
  ~Join() { observe(end_); }

 private:
  const void *end_;
};

// A job on its way to another thread, which destroys it even if its task is cancelled and never starts.
class HandedJob {
 public:
  using Job = Workers::Job;

  HandedJob(Job &&job, const void *mark) : job_(std::exchange(job, nullptr)), mark_(mark) { announce(mark); }
  HandedJob(HandedJob &&other) noexcept : job_(std::exchange(other.job_, nullptr)), mark_(other.mark_) {}
  ~HandedJob() {
    if (job_) {
      observe(mark_);
      job_ = nullptr;
      announce(mark_);
    }
  }

  Workers::Delivery operator()() const { return job_(); }

 private:
  Job job_;
  const void *mark_;
};

// When an arena is full, oneTBB hands a caller's whole loop to some other thread in it, even to another
// caller. So an arena has seats that only callers take, and one who finds none free works on its own thread
// until it does.
struct Arena {
  Arena(int threads, int callers) : tasks(threads - 1 + callers, callers), seats(callers) {}

  tbb::task_arena tasks;
  int seats;
  std::atomic<int> seats_taken = 0;
};

class Seat {
 public:
  explicit Seat(Arena &arena) : arena_(arena), is_free_(arena.seats_taken++ < arena.seats) {}
  Seat(const Seat &) = delete;
  Seat &operator=(const Seat &) = delete;
  ~Seat() { --arena_.seats_taken; }

  [[nodiscard]] bool is_free() const { return is_free_; }

 private:
  Arena &arena_;
  bool is_free_;
};

// Where this thread is running a loop or a task.
thread_local Arena *current_arena = nullptr;

class Inside {
 public:
  Inside(Arena *arena, const void *start, const void *end)
      : end_(end), outer_(std::exchange(current_arena, arena)) {
    observe(start);
  }
  Inside(const Inside &) = delete;
  Inside &operator=(const Inside &) = delete;
  ~Inside() {
    announce(end_);
    current_arena = outer_;
  }

 private:
  const void *end_;
  Arena *outer_;
};

// With two marks the tasks are not ordered among themselves, so a race shows even if they do not overlap.
template <class Task>
auto inside(Arena *arena, const void *start, const void *end, const Task &task) {
  return [arena, start, end, &task](auto &&...arguments) {
    const Inside scope(arena, start, end);
    return task(arguments...);
  };
}

class ThreadPool : public Workers {
 public:
  // Idle threads search empty seats for work too, which slows small loops, so the first arena has only one.
  // A second arena would double the threads, unless the number of cores limits them anyway.
  ThreadPool(int threads, bool has_all_cores) : threads_(threads) {
    constexpr int kFurtherSeats = 3;
    arenas_.emplace_back(threads, 1);
    if (has_all_cores) {
      arenas_.emplace_back(threads, kFurtherSeats);
    }
  }

  // oneTBB's threads do not survive a fork, and it cannot start them again.
  [[nodiscard]] int count() const override { return fork_generation() == 0 ? threads_ : 1; }

  void for_each(int64_t tasks, const std::function<void(int64_t)> &task) override {
    for (int64_t first = 0; first < tasks; ++first) {
      if (tasks - first > 1 && in_arena(&task, [&](tbb::task_group_context &group) {
            const Join join(&group);
            tbb::parallel_for(first, tasks, inside(current_arena, &task, &group, task),
                              tbb::simple_partitioner(), group);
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
  static void run_in_order(int64_t next, int64_t tasks, int64_t window,
                           const std::function<Delivery(int64_t)> &task, tbb::task_group_context &group) {
    const auto number = [&](tbb::flow_control &flow) {
      if (next == tasks) {
        flow.stop();
      }
      return next++;
    };
    // Not in the pipeline's tokens, which oneTBB does not free after an exception.
    std::vector<Delivery> waiting(std::min(window, tasks));
    const auto prepare = [&](int64_t index) {
      waiting[index % std::ssize(waiting)] = task(index);
      return index;
    };
    const auto deliver = [&](int64_t index) {
      std::exchange(waiting[index % std::ssize(waiting)], nullptr)();
    };
    const auto stages = tbb::make_filter<void, int64_t>(tbb::filter_mode::serial_in_order, number) &
                        tbb::make_filter<int64_t, int64_t>(tbb::filter_mode::parallel,
                                                           inside(current_arena, &task, &task, prepare)) &
                        tbb::make_filter<int64_t, void>(tbb::filter_mode::serial_in_order,
                                                        inside(current_arena, &task, &task, deliver));
    const Join join(&task);
    tbb::parallel_pipeline(window, stages, group);
  }

  void run_jobs(const std::function<Job()> &next, tbb::task_group_context &context) {
    Arena *arena = current_arena;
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
        group.run([&, job = HandedJob(std::exchange(job, nullptr), &next)] {
          const Inside task(arena, &next, &next);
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

  // Runs `loop` on this thread and the pool's. False if the pool cannot be used now.
  template <class Loop>
  bool in_arena(const void *name, const Loop &loop) {
    if (count() == 1) {
      return false;
    }
    const bool is_nested = std::any_of(arenas_.begin(), arenas_.end(),
                                       [](const Arena &arena) { return &arena == current_arena; });
    if (is_nested) {
      run_loop(*current_arena, name, loop);
      return true;
    }
    for (Arena &arena : arenas_) {
      if (const Seat seat(arena); seat.is_free()) {
        run_loop(arena, name, loop);
        return true;
      }
    }
    return false;
  }

  // A waiting thread must not pick up an outer task, which could want a lock or a lease that it holds.
  // And a loop must not be cut short, unseen, because an outer one was cancelled.
  template <class Loop>
  static void run_loop(Arena &arena, const void *name, const Loop &loop) {
    announce(name);
    const Join join(name);
    tbb::task_group_context group(tbb::task_group_context::isolated);
    arena.tasks.execute(
        inside(&arena, name, name, [&] { tbb::this_task_arena::isolate([&] { loop(group); }); }));
  }

  int threads_;
  std::list<Arena> arenas_;
};

// Limits the threads so that their stacks and glibc heaps take at most a third of the free address space.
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
    return std::make_unique<ThreadPool>(1, false);
  }
  // oneTBB prints a warning when asked for more threads than cores.
  const int cores = tbb::info::default_concurrency();
  threads = threads == 0 ? cores : std::min(threads, cores);
  if (!addresses_are_limited()) {
    return std::make_unique<ThreadPool>(threads, threads == cores);
  }
  auto pool = std::make_unique<ThreadPool>(affordable(threads), false);
  pool->start_threads();
  return pool;
}

}  // namespace gpuimg
