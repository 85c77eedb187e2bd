#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

namespace gpuimg {

// Owns a file descriptor; -1 is none.
class Descriptor {
 public:
  explicit Descriptor(int value = -1) : value_(value) {}
  Descriptor(const Descriptor &) = delete;
  Descriptor &operator=(const Descriptor &) = delete;
  ~Descriptor() { reset(); }

  [[nodiscard]] int get() const { return value_; }
  // False if closing the old descriptor failed, which is how network file systems report a full disk.
  bool reset(int value = -1) {
    const int old = std::exchange(value_, value);
    return old < 0 || ::close(old) == 0;
  }

 private:
  int value_;
};

inline std::string errno_text() {
  return std::generic_category().message(errno);
}

}  // namespace gpuimg
