// kernels/common/line_rules.h as C++.
#pragma once

#include "interface/lines.hpp"

namespace gpuimg::cpu {

#define FUNCTION inline __attribute__((always_inline))
#define GLOBAL
#define LOCAL
#include "kernels/common/ocr/line_rules.h"
#undef FUNCTION
#undef GLOBAL
#undef LOCAL

}  // namespace gpuimg::cpu
