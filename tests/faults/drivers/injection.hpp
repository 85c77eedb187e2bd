// Stands between a module and its driver: counts the calls and the live handles, and fails a call on request.
// cuda_calls.cpp and opencl_calls.cpp define the driver's functions, which a module then finds in the
// program.
#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <mutex>
#include <tuple>
#include <utility>

namespace drivers {

// Which backend the program's functions are for.
extern const char *const kBackend;

struct Fault {
  bool is_of_memory = false;
  bool lasts = false;  // all later calls fail too, except those that release something
};

class Injector {
 public:
  void arm(int64_t calls_before, Fault fault) {
    const std::lock_guard lock(mutex_);
    calls_before_ = calls_before;
    fault_ = fault;
  }

  // The function that failed first; null if there were too few calls.
  const char *disarm() {
    const std::lock_guard lock(mutex_);
    calls_before_ = -1;
    return std::exchange(failed_, nullptr);
  }

  // What a call should answer in place of running: one of the two codes, or else 0, which is success.
  template <class Code>
  Code verdict(const char *function, Code of_memory, Code other) {
    const std::lock_guard lock(mutex_);
    if (calls_before_-- == 0) {
      failed_ = function;
    } else if (failed_ == nullptr || !fault_.lasts) {
      return Code{};
    }
    return fault_.is_of_memory ? of_memory : other;
  }

  // Counts the handles that a call has made or released, if it succeeded.
  template <class Code>
  Code count(int change, Code result) {
    const std::lock_guard lock(mutex_);
    handles_ += result == Code{} ? change : 0;
    return result;
  }

  int64_t handles() {
    const std::lock_guard lock(mutex_);
    return handles_;
  }

 private:
  std::mutex mutex_;
  int64_t calls_before_ = -1;
  Fault fault_;
  const char *failed_ = nullptr;
  int64_t handles_ = 0;
};

// Never destroyed: libraries call their driver at exit.
inline Injector &injector() {
  static auto *const instance = new Injector;
  return *instance;
}

template <class Function>
struct Signature;

template <class R, class... Parameters>
struct Signature<R(Parameters...)> {
  using Result = R;
  template <size_t Index>
  using Parameter = std::tuple_element_t<Index, std::tuple<Parameters...>>;
};

}  // namespace drivers

#define NAME_OF(f) #f
#define REAL(f) reinterpret_cast<decltype(&(f))>(dlsym(RTLD_NEXT, NAME_OF(f)))

// DEFINE(f, 3) opens the definition of a declared function of three parameters, and ARGUMENTS_3 lists them.
#define DEFINE(f, count)                                                                       \
  extern "C" __attribute__((visibility("default"))) drivers::Signature<decltype(f)>::Result f( \
      PARAMETERS_##count(f))
#define PARAMETER(f, index) drivers::Signature<decltype(f)>::Parameter<index> a##index
#define PARAMETERS_1(f) PARAMETER(f, 0)
#define PARAMETERS_2(f) PARAMETERS_1(f), PARAMETER(f, 1)
#define PARAMETERS_3(f) PARAMETERS_2(f), PARAMETER(f, 2)
#define PARAMETERS_4(f) PARAMETERS_3(f), PARAMETER(f, 3)
#define PARAMETERS_5(f) PARAMETERS_4(f), PARAMETER(f, 4)
#define PARAMETERS_6(f) PARAMETERS_5(f), PARAMETER(f, 5)
#define PARAMETERS_7(f) PARAMETERS_6(f), PARAMETER(f, 6)
#define PARAMETERS_9(f) PARAMETERS_7(f), PARAMETER(f, 7), PARAMETER(f, 8)
#define PARAMETERS_10(f) PARAMETERS_9(f), PARAMETER(f, 9)
#define PARAMETERS_12(f) PARAMETERS_10(f), PARAMETER(f, 10), PARAMETER(f, 11)
#define ARGUMENTS_1 a0
#define ARGUMENTS_2 ARGUMENTS_1, a1
#define ARGUMENTS_3 ARGUMENTS_2, a2
#define ARGUMENTS_4 ARGUMENTS_3, a3
#define ARGUMENTS_5 ARGUMENTS_4, a4
#define ARGUMENTS_6 ARGUMENTS_5, a5
#define ARGUMENTS_7 ARGUMENTS_6, a6
#define ARGUMENTS_9 ARGUMENTS_7, a7, a8
#define ARGUMENTS_10 ARGUMENTS_9, a9
#define ARGUMENTS_12 ARGUMENTS_10, a10, a11

// For functions that return their error code. The including file supplies verdict(name, Code).
#define MAY_FAIL(f, parameters, handles_made)                                                      \
  DEFINE(f, parameters) {                                                                          \
    const auto code = verdict(NAME_OF(f), drivers::Signature<decltype(f)>::Result{});              \
    return code ? code : drivers::injector().count(handles_made, REAL(f)(ARGUMENTS_##parameters)); \
  }
#define CALLS(f, parameters) MAY_FAIL(f, parameters, 0)
#define MAKES(f, parameters) MAY_FAIL(f, parameters, 1)
#define RELEASES(f)                                    \
  DEFINE(f, 1) {                                       \
    return drivers::injector().count(-1, REAL(f)(a0)); \
  }
// A wait that fails has still ended the work.
#define WAITS(f)                                    \
  DEFINE(f, 1) {                                    \
    const auto code = REAL(f)(a0);                  \
    return code ? code : verdict(NAME_OF(f), code); \
  }
