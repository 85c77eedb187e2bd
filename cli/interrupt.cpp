#include "interrupt.hpp"

#include <atomic>
#include <csignal>
#include <ctime>

#include "library.hpp"

namespace cli {
namespace {

std::atomic<uint32_t> first_signal_ms{0};  // 0 before any

// `timeout` and some shells deliver one signal twice, so a repeat must come later to count.
void on_signal(int number) {
  constexpr int32_t kPatienceMs = 1000;
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const uint32_t now = static_cast<uint32_t>(int64_t{1000} * time.tv_sec + time.tv_nsec / 1'000'000) | 1U;
  uint32_t first = 0;
  if (!first_signal_ms.compare_exchange_strong(first, now) &&
      static_cast<int32_t>(now - first) > kPatienceMs) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited {};
    if (sigaction(number, nullptr, &inherited) == 0 && inherited.sa_handler != SIG_IGN) {
      sigaction(number, &action, nullptr);
    }
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool interrupted() {
  return first_signal_ms != 0;
}

void stop_if_interrupted() {
  if (interrupted()) {
    throw Failure(GPUIMG_ERROR_CANCELLED, "interrupted; no unfinished file was kept");
  }
}

}  // namespace cli
