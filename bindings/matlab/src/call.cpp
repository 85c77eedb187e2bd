#include "call.hpp"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace matlab {
namespace {

constexpr std::chrono::milliseconds kInterruptPeriod(100);

// One queue serves all calls, because a user's callback may make a call of its own.
struct Request {
  const std::function<void()> *task;
  bool is_done = false;
};
std::mutex mutex;
std::condition_variable changed;
std::deque<Request *> requests;
Call *innermost = nullptr;  // the latest call that has not returned; only the interpreter uses this

void post_and_wait(const std::function<void()> &task) {
  Request request{&task};
  std::unique_lock lock(mutex);
  requests.push_back(&request);
  changed.notify_all();
  changed.wait(lock, [&] { return request.is_done; });
}

void set_and_notify(bool &flag) {
  const std::lock_guard lock(mutex);
  flag = true;
  changed.notify_all();
}

// Runs queued tasks, which do not throw, until `is_over` is set or one period has passed. Returns `is_over`.
bool serve(const bool &is_over) {
  const auto deadline = std::chrono::steady_clock::now() + kInterruptPeriod;
  std::unique_lock lock(mutex);
  while (changed.wait_until(lock, deadline, [&] { return is_over || !requests.empty(); }) && !is_over) {
    Request *request = requests.front();
    requests.pop_front();
    lock.unlock();
    (*request->task)();
    set_and_notify(request->is_done);
    lock.lock();
  }
  return is_over;
}

}  // namespace

// Ctrl-C is a C++ exception in the interpreter, so the destructor stops the library before any array is
// freed.
class Call::Worker {
 public:
  Worker(Call &call, const Work &work, gpuimg_status &status)
      : call_(call), thread_([&] {
          status = work(call_.report_.get());
          set_and_notify(is_over_);
        }) {}
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;
  ~Worker() {
    const bool was_stopping = call_.stopping_.exchange(true);
    while (!serve_for_a_while()) {
    }
    thread_.join();
    call_.stopping_ = was_stopping;
  }

  bool serve_for_a_while() const { return serve(is_over_); }

 private:
  Call &call_;
  bool is_over_ = false;
  std::thread thread_;
};

Call::Call(const mxArray *guard, const mxArray **first, const mxArray **last)
    : Arguments(first, last),
      guard_(guard),
      outer_(std::exchange(innermost, this)),
      report_(gpuimg_report_create(), gpuimg_report_destroy) {}

Call::~Call() {
  innermost = outer_;
}

const mxArray *Call::function_option(const char *name) {
  const Value function = option(name);
  if (function && !function.is_function()) {
    function.must_be("a function handle");
  }
  return function ? function.array() : nullptr;
}

gpuimg_status Call::supervise(const Work &work) {
  finish();
  gpuimg_status status = GPUIMG_ERROR_INTERNAL;
  {
    const Worker worker(*this, work, status);
    while (!worker.serve_for_a_while()) {
      tell(nullptr, {});
    }
  }
  if (error_) {
    std::rethrow_exception(error_);
  }
  for (int64_t i = 0; i < gpuimg_report_warning_count(report()); ++i) {
    warnings_.emplace_back(gpuimg_report_warning(report(), i));
  }
  return status;
}

void Call::run(const Work &work) {
  if (const gpuimg_status status = supervise(work); status != GPUIMG_OK) {
    throw Failure(status, report() != nullptr ? gpuimg_report_message(report()) : gpuimg_status_text(status));
  }
}

void Call::run_reported(const Work &work, bool may_be_partial) {
  run([&](gpuimg_report *report) {
    const gpuimg_status status = work(report);
    return may_be_partial && status == GPUIMG_ERROR_PARTIAL ? GPUIMG_OK : status;
  });
  json_ = gpuimg_report_json(report_.get());
  for (int64_t i = 0; i < gpuimg_report_failure_count(report()); ++i) {
    failures_.emplace_back(gpuimg_report_failure(report(), i, nullptr));
  }
  filters_ = filters_of(report());
}

void Call::attempt(const std::function<void()> &task) noexcept {
  try {
    if (!stopping_) {
      task();
    }
  } catch (...) {
    error_ = std::current_exception();
    stopping_ = true;
  }
}

int32_t Call::on_interpreter(const std::function<void()> &task) {
  post_and_wait([&] { attempt(task); });
  return stopping_;
}

void Call::within_innermost(const std::function<void(Call &)> &task) {
  post_and_wait([&] { innermost->attempt([&] { task(*innermost); }); });
}

int32_t Call::on_progress(void *call, int64_t done, int64_t total) {
  Call &self = *static_cast<Call *>(call);
  if (self.progress_ == nullptr) {
    return self.stopping_;
  }
  return self.on_interpreter([&] {
    self.tell(self.progress_,
              {make_number(static_cast<double>(done)), make_number(static_cast<double>(total))});
  });
}

Owned<mxArray> Call::evaluate(const mxArray *function, int result_count,
                              const std::vector<mxArray *> &arguments) {
  const Owned<mxArray> count(make_number(result_count), mxDestroyArray);
  std::vector<mxArray *> inputs{const_cast<mxArray *>(guard_), count.get()};
  if (function != nullptr) {
    inputs.push_back(const_cast<mxArray *>(function));
  }
  inputs.insert(inputs.end(), arguments.begin(), arguments.end());
  mxArray *outputs[2] = {};
  if (mexCallMATLABWithTrap(2, outputs, static_cast<int>(inputs.size()), inputs.data(), "feval") != nullptr) {
    throw Failure(GPUIMG_ERROR_CANCELLED, "the call was interrupted");
  }
  for (mxArray *argument : arguments) {
    mxDestroyArray(argument);
  }
  if (!mxIsEmpty(outputs[0])) {
    throw UserError{outputs[0]};
  }
  mxDestroyArray(outputs[0]);
  return {outputs[1], mxDestroyArray};
}

void Call::tell(const mxArray *function, const std::vector<mxArray *> &arguments) {
  evaluate(function, 0, arguments);
}

Owned<mxArray> Call::ask(const mxArray *function, const std::vector<mxArray *> &arguments) {
  return evaluate(function, 1, arguments);
}

Fields Call::outcome() const {
  return {{"json", make_text(json_.c_str())},
          {"filters", make_filters(filters_)},
          {"warnings", make_texts(warnings_)},
          {"failures", make_texts(failures_)}};
}

}  // namespace matlab
