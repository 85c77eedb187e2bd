#include "backends/cpu/planner_lock.hpp"

#include <pthread.h>

#include <mutex>

#include "core/optional_function.hpp"

namespace gpuimg::cpu {
namespace {

enum class Holder { nobody, library, program };

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;  // never destroyed: a program may plan while it exits
thread_local Holder holder = Holder::nobody;

template <Holder Who>
void take() {
  if (holder == Holder::nobody) {
    pthread_mutex_lock(&mutex);
    holder = Who;
  }
}

// A plan that was begun before the hooks were set ends here without having taken the lock.
template <Holder Who>
void release() {
  if (holder == Who) {
    holder = Holder::nobody;
    pthread_mutex_unlock(&mutex);
  }
}

// These are the hooks behind fftw_make_planner_thread_safe, whose own lock would not cover wisdom.
void guard_other_planners() {
  for (const char *name : {"fftw_set_planner_hooks", "fftwf_set_planner_hooks"}) {
    if (auto *set_hooks = optional_function<void(void (*)(), void (*)())>(name)) {
      set_hooks(take<Holder::program>, release<Holder::program>);
    }
  }
}

}  // namespace

PlannerLock::PlannerLock() {
  static std::once_flag guarded;
  std::call_once(guarded, guard_other_planners);
  take<Holder::library>();
}

PlannerLock::~PlannerLock() {
  release<Holder::library>();
}

}  // namespace gpuimg::cpu
