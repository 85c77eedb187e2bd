#pragma once

#include "backends/gpu/lane.hpp"

namespace gpuimg::gpu {

// As in Device. On device memory, denoise and canny only enqueue.
Moments measure(Lane &lane, const View &in);
void denoise(Lane &lane, const DenoiseJob &job, const View &in, const View &out, SliceTally &tally);
void canny(Lane &lane, const CannyJob &job, const View &in, const View &out, SliceTally &tally);

std::vector<float> sample_magnitudes(Lane &lane, const CannyJob &job, const View &frame,
                                     const Lattice &lattice);

}  // namespace gpuimg::gpu
