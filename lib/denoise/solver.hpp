#pragma once

#include "denoise/blocks/block_plan.hpp"
#include "denoise/model.hpp"
#include "runtime/choice/placement.hpp"

namespace gpuimg::vsnr {

// `shape` has the depth of all slices; `size` is that of one volume, or of the stack.
Workload denoise_workload(const View &shape, const Point &size, SampleType out_type,
                          const DenoiseSettings &settings);

// The units that progress counts for so many slices.
int64_t progress_units(const View &shape, const DenoiseSettings &settings);

// The solves of one call, on its devices.
class Solver {
 public:
  Solver(Context &context, Placement &placement, const Model &model, const DenoiseSettings &settings,
         const CallSettings &call, Report &report);

  // The blocks for slices or a volume of this shape, if it is better not solved at once.
  // Fails if the memory limit allows neither.
  [[nodiscard]] std::optional<BlockPlan> plan(const View &shape, SampleType out_type) const;
  // Calls work(plan) for an input whose slices or volumes are as `each`, and which has `all` slices. If
  // memory runs out before anything is written, it is called again with smaller blocks.
  void run(const View &each, const View &all, SampleType out_type,
           const std::function<void(const std::optional<BlockPlan> &)> &work);

  // A volume, or any number of slices from the input's `slice` on.
  void solve(const View &in, const View &out, int64_t slice = 0) {
    solve(settings_.grid(size_of(in)), in, out, slice);
  }
  void solve(const Grid &grid, const View &in, const View &out, int64_t slice = 0);
  // As Treater::begin_blocks.
  void begin_blocks(std::optional<int64_t> slice);

 private:
  void treat(const Grid &grid, const View &in, const View &out, int64_t slice);
  void place(const View &in, const View &out, bool is_divisible, const Placement::Task &task);
  void expect(const View &all, const std::optional<BlockPlan> &blocks);

  Context &context_;
  Placement &placement_;
  const Model &model_;
  const DenoiseSettings &settings_;
  const CallSettings &call_;
  Report &report_;
  DenoiseJob job_;
  std::unique_ptr<Progress> progress_;
  std::mutex steps_mutex_;
  int most_steps_ = 0;
  std::atomic<bool> has_written_ = false;
  double most_points_ = std::numeric_limits<double>::infinity();  // lowered when memory has run out
};

}  // namespace gpuimg::vsnr
