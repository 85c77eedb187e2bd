#pragma once

#include "core/view.hpp"

namespace gpuimg {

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
