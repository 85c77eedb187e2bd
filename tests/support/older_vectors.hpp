#pragma once

#include <hwy/targets.h>

#include <vector>

namespace testing {

// Hides so many of the processor's best instruction sets from the CPU module, which shares Highway's library
// with this program. False if it has no older one.
inline bool hide_best_vectors(int steps) {
  const std::vector<int64_t> best_first = hwy::SupportedAndGeneratedTargets();
  if (steps >= std::ssize(best_first)) {
    return false;
  }
  hwy::DisableTargets(best_first[steps] - 1);  // a better target is a lower bit
  return true;
}

}  // namespace testing
