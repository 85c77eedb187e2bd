#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <thread>

namespace cli {

// How often whatever waits should look for an interrupt.
constexpr std::chrono::milliseconds kInterruptPoll(50);

// Turns Ctrl-C, SIGTERM and SIGHUP into a request to stop, so that unfinished files can be removed. A second
// signal, over a second later, ends the program at once. A closed pipe and a file size limit become write
// errors.
void catch_interrupts();

bool interrupted();

// Throws a Failure if interrupted(), or on an IoThread that is being destroyed.
void stop_if_interrupted();

// After a read or write that failed: whether errno allows another try. It waits for poll's `events` on a
// descriptor that was handed over as non-blocking, and heeds stop_if_interrupted().
bool may_try_again(int descriptor, short events);

// Runs work that may block on a pipe. Destroying it ends the work, by making its system calls fail with
// EINTR. O_NONBLOCK would do without a thread, but would change the pipe for other programs too.
class IoThread {
 public:
  explicit IoThread(std::function<void()> work);
  ~IoThread();

  // Waits for the work's end or an interrupt, and throws what the work threw.
  void finish();

 private:
  std::atomic<bool> is_abandoned_{false};
  std::shared_future<void> outcome_;
  std::thread thread_;
};

}  // namespace cli
