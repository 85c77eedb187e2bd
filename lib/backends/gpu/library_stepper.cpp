#include "backends/gpu/stepper.hpp"

namespace gpuimg::gpu {
namespace {

class LibraryStepper : public Stepper {
 public:
  LibraryStepper(Lane &lane, const DenoiseJob &job, int64_t capacity)
      : lane_(lane),
        job_(job),
        f64_(job.precision == SampleType::f64),
        grid_(
            make_grid(job.spectrum->x, job.spectrum->y, job.spectrum->z, 2 * job.spectrum->columns(), false)),
        states_{{{lane.scratch(Slot::solver_r, capacity * r_bytes()),
                  lane.scratch(Slot::solver_b, capacity * b_bytes())},
                 {lane.scratch(Slot::solver_next_r, capacity * r_bytes()),
                  lane.scratch(Slot::solver_next_b, capacity * b_bytes())}}},
        gain_(lane.scratch(Slot::solver_gain, b_bytes() / 2)) {
    launch(Kernel::fill_gain, frequencies(), lane.spectrum(job), grid_, real(job.beta * job.weight),
           real(DenoiseJob::kLargestPower), gain_);
  }

  [[nodiscard]] const SolveGrid &grid() const override { return grid_; }

  void start(int64_t planes) override {
    grid_.planes = static_cast<i32>(planes);
    fft_ = &lane_.fft({grid_.width, grid_.height, grid_.depth, planes, f64_});
    lane_.clear(states_[0].r, planes * r_bytes(), f64_);
    lane_.clear(states_[0].b, planes * b_bytes(), f64_);
  }

  void advance(void *u0, int done, int count) override {
    for (int i = 0; i < count; ++i) {
      step(u0, done + i);
    }
  }

  void *noise(int done) override { return states_[done % 2].b; }

 private:
  // A step reads one state and writes the other, so that no thread waits for its neighbours.
  struct State {
    void *r;
    void *b;
  };

  [[nodiscard]] int64_t frequencies() const { return int64_t{grid_.pitch} / 2 * grid_.height * grid_.depth; }
  [[nodiscard]] int64_t b_bytes() const { return 2 * frequencies() * sample_size(job_.precision); }
  [[nodiscard]] int64_t r_bytes() const {
    return (job_.spectrum->is_volume() ? 3 : 2) * grid_points(grid_) * sample_size(job_.precision);
  }
  [[nodiscard]] Real real(double value) const { return {value, f64_}; }

  template <class... Values>
  void launch(Kernel kernel, int64_t threads, const Values &...values) {
    lane_.launch({.kernel = kernel, .f64 = f64_, .threads = threads}, values...);
  }

  void step(void *u0, int done) {
    const State &from = states_[done % 2];
    const State &to = states_[1 - done % 2];
    const std::array<double, 3> &spacing = job_.spectrum->spacing;
    launch(job_.spectrum->is_volume() ? Kernel::volume_stencil : Kernel::plane_stencil,
           divide_up(grid_.height, STENCIL_ROWS) * grid_.width * grid_.depth * grid_.planes, u0, from.b,
           from.r, to.r, to.b, grid_, real(1 / spacing[0]), real(1 / spacing[1]), real(1 / spacing[2]),
           real(job_.beta), real(job_.relaxation));
    fft_->forward(to.b);
    launch(Kernel::apply_gain, grid_.planes * frequencies(), to.b, gain_, grid_);
    fft_->inverse(to.b);
  }

  Lane &lane_;
  const DenoiseJob &job_;
  bool f64_;
  SolveGrid grid_;
  std::array<State, 2> states_;
  void *gain_;
  Fft *fft_ = nullptr;
};

}  // namespace

std::unique_ptr<Stepper> make_library_stepper(Lane &lane, const DenoiseJob &job, int64_t capacity) {
  return std::make_unique<LibraryStepper>(lane, job, capacity);
}

}  // namespace gpuimg::gpu
