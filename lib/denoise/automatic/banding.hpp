#pragma once

#include "denoise/automatic/patch.hpp"

namespace gpuimg::vsnr {

constexpr int64_t kLongestPeriod = 32;  // of banding, in lines

// Lines whose errors repeat after a whole number of lines make too few peaks for a ridge. This is their
// score, in standard deviations. Each row of `lines` has some samples of one line.
double banding_score(const Patch &lines);

}  // namespace gpuimg::vsnr
