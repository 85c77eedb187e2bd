#pragma once

#include "interface/backend.hpp"

namespace gpuimg::cpu {

// As Device::measure. The result does not depend on the number of threads.
Moments measure(const View &in, const SampleCurve &curve, Workers &workers);

}  // namespace gpuimg::cpu
