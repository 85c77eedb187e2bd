#include "interrupt.hpp"

#include <poll.h>
#include <pthread.h>

#include <cerrno>
#include <csignal>
#include <ctime>

#include "library.hpp"

namespace cli {
namespace {

std::atomic<uint32_t> first_signal_ms{0};  // 0 before any
thread_local const std::atomic<bool> *thread_is_abandoned = nullptr;

// Ends a blocked system call. Nothing else here uses it, and by default it is ignored.
constexpr int kWakingSignal = SIGURG;

// `timeout` and some shells deliver one signal twice, so a repeat within a second is ignored.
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
  struct sigaction waking {};
  waking.sa_handler = [](int) {};
  sigaction(kWakingSignal, &waking, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool interrupted() {
  return first_signal_ms != 0;
}

void stop_if_interrupted() {
  if (interrupted() || (thread_is_abandoned != nullptr && *thread_is_abandoned)) {
    throw Failure(GPUIMG_ERROR_CANCELLED, "interrupted; no unfinished file was kept");
  }
}

bool may_try_again(int descriptor, short events) {
  if (errno == EAGAIN) {
    pollfd wanted{descriptor, events, 0};
    poll(&wanted, 1, static_cast<int>(kInterruptPoll.count()));
  } else if (errno != EINTR) {
    return false;
  }
  stop_if_interrupted();
  return true;
}

IoThread::IoThread(std::function<void()> work) {
  std::packaged_task<void()> task([this, work = std::move(work)] {
    thread_is_abandoned = &is_abandoned_;
    sigset_t waking;
    sigemptyset(&waking);
    sigaddset(&waking, kWakingSignal);
    pthread_sigmask(SIG_UNBLOCK, &waking, nullptr);
    work();
  });
  outcome_ = task.get_future();
  thread_ = std::thread(std::move(task));
}

// The first wait lets a write that is under way finish. The signal is repeated, since it may arrive just
// before the thread blocks.
IoThread::~IoThread() {
  is_abandoned_ = true;
  while (outcome_.wait_for(kInterruptPoll) != std::future_status::ready) {
    pthread_kill(thread_.native_handle(), kWakingSignal);
  }
  thread_.join();
}

void IoThread::finish() {
  while (outcome_.wait_for(kInterruptPoll) != std::future_status::ready) {
    stop_if_interrupted();
  }
  outcome_.get();
}

}  // namespace cli
