#pragma once

#include <sys/mman.h>

#include "core/image.hpp"

namespace gpuimg {

// An image that is about to be written whole. Linux is asked for huge pages, since faulting in small ones
// takes a fifth of the time of reading a photographed page.
inline Image large_image(const View &shape) {
  Image image(shape);
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePage = size_t{2} << 20;
  void *first = image.view().at(0, 0);
  auto bytes = static_cast<size_t>(image.view().slice_bytes());
  if (std::align(kHugePage, kHugePage, first, bytes) != nullptr) {
    madvise(first, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);  // only advice, so it may fail
  }
#endif
  return image;
}

}  // namespace gpuimg
