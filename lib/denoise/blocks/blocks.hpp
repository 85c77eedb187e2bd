#pragma once

#include "denoise/solver.hpp"

namespace gpuimg::vsnr {

struct BlockOutput {
  SampleType type = SampleType::f32;
  // Where the cores can go at once, if anywhere.
  std::optional<View> direct;
  // Then nothing is delivered before all is read.
  bool overwrites_input = false;
  // Gets finished rows in order: whole slices of a volume, or bands of a single slice.
  std::function<void(const View &rows, int64_t z, int64_t first_row)> deliver;
};

// `input` is one slice or one volume.
void solve_in_blocks(Context &context, Solver &solver, const BlockPlan &plan, const Stack &input,
                     const BlockOutput &output);

// A block that the caller has cut from a whole.
void solve_given_block(Solver &solver, const DenoiseSettings &settings, const BlockPlace &place,
                       const View &in, const View &out);

}  // namespace gpuimg::vsnr
