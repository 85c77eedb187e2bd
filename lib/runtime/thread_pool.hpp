#pragma once

#include <memory>

#include "core/workers.hpp"

namespace gpuimg {

// At most `threads` threads, the caller's included; 0 for one a core.
std::unique_ptr<Workers> make_thread_pool(int threads);

}  // namespace gpuimg
