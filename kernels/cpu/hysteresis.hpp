#pragma once

#include <vector>

#include "core/buffer.hpp"
#include "core/view.hpp"
#include "kernels/cpu/bit_planes.hpp"

namespace gpuimg::cpu {

struct HysteresisScratch {
  Buffer row;
  std::vector<int64_t> grown;  // words whose neighbours have yet to hear of their new edge pixels
};

// Grows the edges as far as they reach inside the band, which is all that it reads or writes.
void grow_in_band(const BitPlanes &planes, Band band, HysteresisScratch &scratch);

// Once every band is grown: follows the edges that cross above row `seam`, anywhere in the frame.
void grow_across_seam(const BitPlanes &planes, int64_t seam, int64_t height, HysteresisScratch &scratch);

// Writes the band's edges to one frame as 0 and 255.
void write_edges(const BitPlanes &planes, Band band, const View &out);

}  // namespace gpuimg::cpu
