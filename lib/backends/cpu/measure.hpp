#pragma once

#include "core/moments.hpp"
#include "core/view.hpp"
#include "core/workers.hpp"

namespace gpuimg::cpu {

// The result does not depend on the number of threads.
Moments measure(const View &in, Workers &workers);

}  // namespace gpuimg::cpu
