#include "runtime/fork_guard.hpp"

#include <pthread.h>

#include <atomic>

#include "core/error.hpp"

namespace gpuimg {
namespace {

std::atomic<bool> was_called = false;
std::atomic<int> active_calls = 0;
std::atomic<int> generation = 0;
std::atomic<bool> forked_during_call = false;

void in_child() {
  generation += was_called ? 1 : 0;
  forked_during_call = forked_during_call || active_calls > 0;
}

__attribute__((constructor)) void watch_forks() {
  pthread_atfork(nullptr, nullptr, in_child);
}

}  // namespace

int fork_generation() {
  return generation;
}

ActiveCall::ActiveCall() {
  if (forked_during_call) {
    fail(GPUIMG_ERROR_UNSUPPORTED,
         "this process was forked while a gpuimg call was running; start workers with spawn or exec");
  }
  was_called = true;
  ++active_calls;
}

ActiveCall::~ActiveCall() {
  --active_calls;
}

}  // namespace gpuimg
