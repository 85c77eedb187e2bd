// FFTW, oneTBB and Tesseract end the process when an allocation fails, so they are entered only with room to
// spare. Another thread may take that room the next moment: this makes such an end rare, not impossible.
#pragma once

#include <sys/mman.h>
#include <sys/resource.h>

#include <cstdint>
#include <new>

namespace gpuimg {

constexpr int64_t kMebibyte = int64_t{1} << 20;

inline bool addresses_are_limited() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

// Whether the process could have so many more bytes now. No page is touched.
inline bool has_headroom(int64_t bytes) {
  const auto size = static_cast<size_t>(bytes);
  if (static_cast<int64_t>(size) != bytes) {
    return false;
  }
  void *room =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return room != MAP_FAILED && munmap(room, size) == 0;
}

inline void require_headroom(int64_t bytes) {
  if (!has_headroom(bytes)) {
    throw std::bad_alloc();
  }
}

}  // namespace gpuimg
