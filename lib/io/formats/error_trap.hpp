#pragma once

#include <array>
#include <csetjmp>
#include <cstdio>
#include <exception>

#include "core/error.hpp"

namespace gpuimg {

// Brings errors out of libpng and libjpeg, whose error callbacks must not return and whose frames an
// exception cannot cross on every platform.
class ErrorTrap {
 public:
  // Messages start with `preface`.
  ErrorTrap(gpuimg_status status, const char *preface) : status_(status), preface_(preface) {}

  // Runs calls to the C library, and throws if spring() is reached. `calls` must own nothing with a
  // destructor.
  template <class Calls>
  void run(const Calls &calls) {
    if (setjmp(jump_) != 0) {
      if (exception_) {
        std::rethrow_exception(exception_);
      }
      fail(status_, preface_, message_.data());
    }
    calls();
  }

  [[noreturn]] void spring(const char *message) {
    std::snprintf(message_.data(), message_.size(), "%s", message);
    std::longjmp(jump_, 1);
  }

  // For callbacks: runs C++ code, and hands its exception to run().
  template <class Call>
  void relay(const Call &call) {
    try {
      call();
      return;
    } catch (...) {
      exception_ = std::current_exception();
    }
    spring("");
  }

 private:
  gpuimg_status status_;
  const char *preface_;
  std::jmp_buf jump_{};
  std::array<char, 256> message_{};
  std::exception_ptr exception_;
};

}  // namespace gpuimg
