// Rows and columns that show nothing of the specimen: frames and data bars, and dead, hot or stuck lines.
#pragma once

#include "denoise/automatic/plane.hpp"

namespace gpuimg::vsnr {

// A few samples of each column, and of each row. Row i of a patch belongs to line i.
using LineSamples = std::array<Patch, 2>;

LineSamples sample_lines(Plane &plane);

// What is left within frames, padding and data bars.
Framing find_frame(const LineSamples &samples);

// Repairs lines that differ from both of their neighbours while those agree, and returns how many. `axes`
// says whether to look at columns, and at rows.
int64_t mend_lines(Plane &plane, const LineSamples &samples, const Framing &frame, std::array<bool, 2> axes);

}  // namespace gpuimg::vsnr
