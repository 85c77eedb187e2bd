// One command of the MEX function, from its arguments to its report.
//
// The library calls back from any thread, but only the interpreter's may touch MATLAB, which also sees Ctrl-C
// only while it runs M code. So the library gets a thread of its own, while the interpreter's serves
// callbacks and runs a line of M code now and then.
#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <memory>

#include "arguments.hpp"
#include "filters.hpp"

namespace matlab {

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object *)>;

// Owns what the library puts into `object`, even if the call is then interrupted.
template <class Object>
struct Receiver {
  explicit Receiver(void (*destroyer)(Object *)) : destroy(destroyer) {}
  Receiver(const Receiver &) = delete;
  Receiver &operator=(const Receiver &) = delete;
  ~Receiver() { destroy(object); }

  void (*destroy)(Object *);
  Object *object = nullptr;
};

// Thrown when a user's function has failed. M code raises that error again.
struct UserError {
  mxArray *exception;
};

class Call : public Arguments {
 public:
  using Work = std::function<gpuimg_status(gpuimg_report *)>;

  // `guard` is invoke.m's function of that name.
  Call(const mxArray *guard, const mxArray **first, const mxArray **last);
  ~Call();
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;

  // Sets the fields that begin every call's options, from Device and Progress. user_data is this call.
  template <class Options>
  void read_common_options(Options &options) {
    options.device = option("Device").text();
    progress_ = function_option("Progress");
    options.progress = on_progress;
    options.user_data = this;
  }
  // Null if absent.
  const mxArray *function_option(const char *name);

  // Calls the library, and throws if it fails. All options must have been read.
  void run(const Work &work);
  // The same for the call whose report the user gets. With `may_be_partial`, failed pages are warnings.
  void run_reported(const Work &work, bool may_be_partial = false);
  const gpuimg_report *report() const { return report_.get(); }

  // From the library's threads: has the interpreter run `task`, and waits. Returns 1 if the call is to stop.
  int32_t on_interpreter(const std::function<void()> &task);
  // The same for the context's callbacks, which belong to no call.
  static void within_innermost(const std::function<void(Call &)> &task);
  // On the interpreter: calls a user's function, and destroys the arguments.
  void tell(const mxArray *function, const std::vector<mxArray *> &arguments);
  Owned<mxArray> ask(const mxArray *function, const std::vector<mxArray *> &arguments);

  // The report, the filters and the warnings, for invoke.m.
  Fields outcome() const;

  // Data for the command's own callback.
  void *callback_data = nullptr;

 private:
  class Worker;

  static int32_t on_progress(void *call, int64_t done, int64_t total);
  void attempt(const std::function<void()> &task) noexcept;
  gpuimg_status supervise(const Work &work);
  Owned<mxArray> evaluate(const mxArray *function, int result_count, const std::vector<mxArray *> &arguments);

  const mxArray *guard_;
  const mxArray *progress_ = nullptr;
  Call *outer_;
  Owned<gpuimg_report> report_;
  std::atomic<bool> stopping_ = false;
  std::exception_ptr error_;  // the first that a task threw
  std::string json_ = "{}";
  std::vector<ReportedFilter> filters_;
  std::vector<std::string> warnings_;
  std::vector<std::string> failures_;
};

}  // namespace matlab
