#pragma once

#include "core/view.hpp"

namespace gpuimg {

// What a file may ask of a context. The values here are the defaults.
struct Limits {
  int64_t pixels = int64_t{1} << 32;  // of one page
  int64_t pages = 1'000'000;          // of one reader
  int64_t memory = 0;                 // bytes; 0 for none
  int64_t nesting = 100;              // of a PDF's objects
  double child_seconds = 120;         // to render one page

  void check_pixels(int64_t width, int64_t height) const {
    if (height > 0 && width > pixels / height) {
      fail(GPUIMG_ERROR_LIMIT, "the page has ", width, " x ", height, " pixels, but the pixel limit is ",
           pixels, "; raise the limit if the file is sound");
    }
  }

  void check_pages(int64_t count) const {
    if (count > pages) {
      fail(GPUIMG_ERROR_LIMIT, "there are more pages than the page limit of ", pages,
           "; raise the limit, or split the job");
    }
  }
};

inline std::string mebibytes(int64_t bytes) {
  return join(divide_up(bytes, int64_t{1} << 20), " MiB");
}

// `limit` is the context's memory limit; 0 for none.
inline void check_working_memory(int64_t needed, int64_t limit) {
  if (limit > 0 && needed > limit) {
    fail(GPUIMG_ERROR_LIMIT, "one slice needs at least ", mebibytes(needed),
         " of working memory, but the memory limit is ", mebibytes(limit), "; raise the limit");
  }
}

// How many slices of `bytes_each` may be worked on at once: `wanted`, or fewer under the limit.
inline int64_t slices_within_limit(int64_t wanted, int64_t bytes_each, int64_t limit) {
  check_working_memory(bytes_each, limit);
  return std::max<int64_t>(limit > 0 ? std::min(wanted, limit / bytes_each) : wanted, 1);
}

}  // namespace gpuimg
