#pragma once

#include "backends/gpu/lane.hpp"
#include "backends/gpu/solver_parameters.hpp"

namespace gpuimg::gpu {

// One way to take the steps of a batch of solves. It keeps its state in the scratch slots from `solver_r` to
// `solver_gain`, and only enqueues.
class Stepper {
 public:
  virtual ~Stepper() = default;

  // How u0 and b must be laid out; `planes` is that of the last start().
  [[nodiscard]] virtual const SolveGrid &grid() const = 0;
  // Begins a batch, with r = b = 0.
  virtual void start(int64_t planes) = 0;
  // Takes `count` steps after the first `done`.
  virtual void advance(void *u0, int done, int count) = 0;
  // b after `done` steps.
  virtual void *noise(int done) = 0;
};

// Each takes up to `capacity` solves at a time. The first does any job. The second is two kernels a step with
// transforms of their own, and is null for a job or a device that they do not suit.
std::unique_ptr<Stepper> make_library_stepper(Lane &lane, const DenoiseJob &job, int64_t capacity);
std::unique_ptr<Stepper> make_fused_stepper(Lane &lane, const DenoiseJob &job, int64_t capacity);

inline SolveGrid make_grid(const GridAxis &x, const GridAxis &y, const GridAxis &z, int64_t pitch,
                           bool turned) {
  const auto narrow = [](int64_t value) { return static_cast<i32>(value); };
  return {narrow(x.grid),   narrow(y.grid),   narrow(z.grid),   0,
          narrow(x.before), narrow(y.before), narrow(z.before), narrow(x.inside),
          narrow(y.inside), narrow(z.inside), narrow(pitch),    turned ? 1 : 0};
}

// Of one solve.
inline int64_t grid_points(const SolveGrid &grid) {
  return int64_t{grid.width} * grid.height * grid.depth;
}

}  // namespace gpuimg::gpu
