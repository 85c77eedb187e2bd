#pragma once

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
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

// False, with errno set, on failure.
inline bool write_fully(const Descriptor &file, int64_t offset, const void *bytes, int64_t count) {
  constexpr int64_t kLargestWrite = 1 << 30;
  for (int64_t done = 0; done < count;) {
    const ssize_t put = ::pwrite(file.get(), static_cast<const char *>(bytes) + done,
                                 std::min(count - done, kLargestWrite), offset + done);
    if (put < 0 && errno != EINTR) {
      return false;
    }
    done += std::max<ssize_t>(put, 0);
  }
  return true;
}

inline std::string errno_text() {
  return std::generic_category().message(errno);
}

}  // namespace gpuimg
