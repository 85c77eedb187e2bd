#pragma once

#include "backends/gpu/lane.hpp"

namespace gpuimg::gpu {

// As in Device. On device memory, denoise and canny only enqueue.
Moments measure(Lane &lane, const View &in, const SampleCurve &curve);
void download(Lane &lane, const View &from, const View &to);
int64_t largest_grid(const SolveKind &kind, const DeviceLimits &limits, int64_t memory_limit);
void denoise(Lane &lane, const DenoiseJob &job, const View &in, const View &out, SliceTally &tally);
// `slice` is the index that the task is told for the first of `in`.
void treat(Lane &lane, const View &in, const View &out, int64_t slice, SliceTally &tally,
           const SliceTask &task);
void canny(Lane &lane, const CannyJob &job, const View &in, const View &out, SliceTally &tally);

// What a lane should take at a time when several work on one stack, and the device memory that it then needs.
struct Share {
  int64_t slices = 0;
  int64_t bytes = 0;
  bool is_divisible = true;
};

Share denoise_share(const DenoiseJob &job, const View &in, const View &out);

Share treat_share(const View &in, const View &out);

// One plane that lies in a buffer of the device.
void solve_in_place(Lane &lane, const DenoiseJob &job, const View &plane, SliceTally &tally);

// Between views in device memory of one shape, and of any types.
void copy_channel(Lane &lane, const View &from, const View &to, int64_t channel);

std::vector<float> sample_magnitudes(Lane &lane, const CannyJob &job, const View &frame,
                                     const Lattice &lattice);

double read_lines(Lane &lane, const LineBatch &batch, Step *steps);

}  // namespace gpuimg::gpu
