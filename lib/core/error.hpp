#pragma once

#include <locale>
#include <sstream>
#include <string>
#include <system_error>

#include "gpuimg.h"

namespace gpuimg {

// Joins values into a message, whatever locale the program has set.
template <class... Parts>
std::string join(const Parts &...parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.exceptions(std::ios::badbit);  // or it would swallow a failed allocation, and give a part
  (text << ... << parts);
  return text.str();
}

// Never catch this type: each module has a private copy of it, which libc++ treats as a different one.
// Catch everything and ask current_failure(), which goes by the standard base class.
class Error : public std::system_error {
 public:
  Error(gpuimg_status status, const std::string &message);
  [[nodiscard]] const char *what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;
};

template <class... Parts>
[[noreturn]] void fail(gpuimg_status status, const Parts &...parts) {
  throw Error(status, join(parts...));
}

template <class... Parts>
void check_argument(bool holds, const Parts &...parts) {
  if (!holds) {
    fail(GPUIMG_ERROR_ARGUMENT, parts...);
  }
}

struct Failure {
  gpuimg_status status = GPUIMG_OK;
  std::string message;
};

// What the exception being handled means. Call it only inside a catch block.
Failure current_failure();

}  // namespace gpuimg
