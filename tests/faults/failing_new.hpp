// An operator new that counts its blocks, and fails on request. Include it in one file of a program.
#pragma once

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace testing {

inline std::atomic<int64_t> allocations_left = -1;  // before one fails; negative for none
inline std::atomic<int64_t> live_blocks = 0;
inline bool (*may_fail)() = [] { return true; };  // asked when the allocation is due to

inline void *allocate(size_t bytes, size_t alignment) {
  void *block = nullptr;
  if ((allocations_left-- == 0 && may_fail()) || posix_memalign(&block, alignment, bytes) != 0) {
    errno = ENOMEM;  // as malloc leaves it
    throw std::bad_alloc();
  }
  ++live_blocks;
  return block;
}

inline void release(void *block) noexcept {
  live_blocks -= block != nullptr ? 1 : 0;
  std::free(block);
}

}  // namespace testing

// NOLINTBEGIN(misc-definitions-in-headers): a replacement may not be inline
// The standard library's forms for arrays call these. A sanitizer's do not, but are a pair of their own.
void *operator new(size_t bytes) {
  return testing::allocate(bytes, alignof(std::max_align_t));
}
void *operator new(size_t bytes, std::align_val_t alignment) {
  return testing::allocate(bytes, std::max(static_cast<size_t>(alignment), alignof(std::max_align_t)));
}
void *operator new(size_t bytes, const std::nothrow_t & /*tag*/) noexcept {
  try {
    return operator new(bytes);
  } catch (const std::bad_alloc &) {
    return nullptr;
  }
}
void operator delete(void *block) noexcept {
  testing::release(block);
}
void operator delete(void *block, size_t /*bytes*/) noexcept {
  testing::release(block);
}
void operator delete(void *block, std::align_val_t /*alignment*/) noexcept {
  testing::release(block);
}
void operator delete(void *block, size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  testing::release(block);
}
// NOLINTEND(misc-definitions-in-headers)
