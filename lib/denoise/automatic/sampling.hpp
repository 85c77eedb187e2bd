// Looks at a few slices of an input, on the CPU.
#pragma once

#include "denoise/automatic/examination.hpp"
#include "denoise/stack.hpp"

namespace gpuimg::vsnr {

// Calls visit(plane, i, channel) for each colour channel of slices[i], several at once. Of a very large
// slice, only the middle is read.
void visit_planes(Context &context, const Stack &input, const std::vector<int64_t> &slices,
                  Progress &progress, const std::function<void(Plane &, size_t, int64_t)> &visit);

// Up to `most` of `count` places, evenly spread.
std::vector<int64_t> spread_over(int64_t count, int64_t most);

// The treatments for one channel of a stack, from what its sampled slices would get by themselves.
std::vector<Treatment> agree_on(std::vector<Outcome> outcomes, bool is_told);

// The sigma, in slices, over which streaks last in a volume.
double streak_depth(Context &context, const Stack &volume, const Treatment &streaks, Progress &progress);

// The mean change from pixel to pixel along any stripes, or else along the calmer axis.
double estimate_roughness(Context &context, const Stack &input, const SampleCurve &curve, Progress &progress);

}  // namespace gpuimg::vsnr
