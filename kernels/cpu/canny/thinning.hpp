#pragma once

#include "core/buffer.hpp"
#include "interface/jobs.hpp"
#include "kernels/cpu/canny/bit_planes.hpp"

namespace gpuimg::cpu {

// Steps 1 to 4 of Canny in integers: fills the band's rows of both planes, padding included, from one frame.
void thin_band(const CannyJob &job, const View &frame, Band band, const BitPlanes &planes, Buffer &scratch);

}  // namespace gpuimg::cpu
