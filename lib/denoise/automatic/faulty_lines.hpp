// Dead, hot and stuck rows and columns.
#pragma once

#include "denoise/automatic/runs.hpp"

namespace gpuimg::vsnr {

// Repairs lines that differ from both of their neighbours while those agree, takes them from the runs, and
// returns how many. `mends` says whether to look at columns, and at rows.
int64_t mend_lines(Plane &plane, Axes &axes, std::array<bool, 2> mends);

}  // namespace gpuimg::vsnr
