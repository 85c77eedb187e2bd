#pragma once

#include "interface/backend.hpp"

namespace gpuimg::vsnr {

enum class Fringes {
  none,
  under_lines,  // the lines have errors of their own too
  alone
};

// Whether the specimen has a wave along the lines, as planes of atoms make it. `steps` are the differences
// between neighbouring lines, or NaN, and `range` is the plane's.
Fringes find_fringes(HostDevice &cpu, std::vector<double> steps, double range);

}  // namespace gpuimg::vsnr
