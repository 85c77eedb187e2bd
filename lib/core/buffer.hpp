#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

namespace gpuimg {

// Uninitialised host memory, aligned for any vector unit, that only grows.
class Buffer {
 public:
  static constexpr int64_t kAlignment = 64;

  // Room for `count` values. The contents are lost if the buffer has to grow.
  template <class T = std::byte>
  T *reserve(int64_t count) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, sizeof(T), &bytes) || bytes > PTRDIFF_MAX) {
      throw std::bad_alloc();
    }
    if (bytes > capacity_) {
      memory_.reset();
      capacity_ = 0;
      memory_.reset(::operator new (bytes, std::align_val_t{kAlignment}));
      capacity_ = bytes;
    }
    return static_cast<T *>(memory_.get());
  }

 private:
  struct Release {
    void operator()(void *memory) const { ::operator delete (memory, std::align_val_t{kAlignment}); }
  };

  std::unique_ptr<void, Release> memory_;
  size_t capacity_ = 0;
};

}  // namespace gpuimg
