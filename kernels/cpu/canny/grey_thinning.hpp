#pragma once

#include "kernels/cpu/canny/row_ring.hpp"
#include "kernels/cpu/canny/thinned_row.hpp"

namespace gpuimg::cpu {

struct GreyThinningScratch {
  RowRing<uint8_t> pixels;
  RowRing<int16_t> rows;
};

// As thin_band, but faster, for the usual job: one 8-bit channel, aperture 3, the L1 magnitude and no blur.
// False, with nothing done, for any other job and on a processor without vectors.
bool thin_grey_band(const CannyJob &job, const View &frame, Band band, const BitPlanes &planes,
                    const View *soon_written, GreyThinningScratch &scratch);

}  // namespace gpuimg::cpu
