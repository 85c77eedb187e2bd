#pragma once

#include <vector>

#include "core/buffer.hpp"
#include "core/view.hpp"
#include "kernels/cpu/canny/bit_planes.hpp"

namespace gpuimg::cpu {

struct HysteresisScratch {
  Buffer row;
  std::vector<int64_t> grown;  // words whose neighbours have yet to hear of their new edge pixels
};

// Both return false if they give up, after `budget` words, with edges left to grow.

// Grows the edges as far as they reach in the rows from `top` to the strip's end, which is all that it reads
// or writes. Those above the strip must have been grown already.
bool grow_in_strip(const BitPlanes &planes, int64_t top, Band strip, int64_t &budget,
                   HysteresisScratch &scratch);

// Once every band is grown: follows the edges that cross above row `seam`, anywhere in the frame.
bool grow_across_seam(const BitPlanes &planes, int64_t seam, int64_t height, int64_t &budget,
                      HysteresisScratch &scratch);

}  // namespace gpuimg::cpu
