#pragma once

#include <vector>

#include "interface/jobs.hpp"
#include "kernels/cpu/canny/fixed_blur.hpp"
#include "kernels/cpu/canny/thinned_row.hpp"

namespace gpuimg::cpu {

struct ThinningScratch {
  struct Channel {
    RowRing<uint8_t> pixels;
    FixedBlurRows blur;
    RowRing<int16_t> blurred;
  };

  std::vector<Channel> channels;
  RowRing<int16_t> components;
  RowRing<int32_t> magnitudes;  // or narrower ones
};

// Steps 1 to 4 of Canny in integers: fills the band's rows of both planes from one frame, for trim_planes to
// finish. Meanwhile it fetches the same rows of `soon_written` into the cache, unless that is null.
void thin_band(const CannyJob &job, const View &frame, Band band, const BitPlanes &planes,
               const View *soon_written, ThinningScratch &scratch);

}  // namespace gpuimg::cpu
