#pragma once

#include <memory>

#include "core/workers.hpp"

namespace gpuimg {

// A caller's thread and at most `threads` - 1 more, which all callers share; 0 for one a core. No caller runs
// the tasks of another.
std::unique_ptr<Workers> make_thread_pool(int threads);

}  // namespace gpuimg
