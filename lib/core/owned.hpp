#pragma once

#include <memory>
#include <type_traits>

namespace gpuimg {

template <auto Release>
struct Releaser {
  template <class Handle>
  void operator()(Handle handle) const {
    Release(handle);
  }
};

// The owner of a C library's handle, which is a pointer, and which Release(handle) frees.
template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;

}  // namespace gpuimg
