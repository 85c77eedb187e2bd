#include <bit>

#include "backends/gpu/fused_layout.hpp"
#include "backends/gpu/stepper.hpp"

namespace gpuimg::gpu {
namespace {

constexpr int64_t kRealBytes = sizeof(float);
// Launching a kernel takes the host longer than a small plane takes the device.
constexpr int kRecordedSteps = 7;

Real real(double value) {
  return {value, false};
}

class FusedStepper : public Stepper {
 public:
  FusedStepper(Lane &lane, const DenoiseJob &job, const SolveGrid &grid, const FusedLayout &layout,
               bool recursive, int64_t capacity)
      : lane_(lane),
        job_(job),
        grid_(grid),
        layout_(layout),
        slabs_(layout.slabs),
        recursive_(recursive),
        r_(lane.scratch(Slot::solver_r, capacity * 2 * plane_bytes())),
        spectrum_(lane.scratch(Slot::fused_spectrum, capacity * slabs_.kept * slabs_.pitch * 4 * kRealBytes)),
        noise_(lane.scratch(Slot::fused_noise, capacity * plane_bytes())),
        gain_(lane.scratch(Slot::solver_gain, kRealBytes * slabs_.kept * (recursive ? 2 : grid.height))),
        row_roots_(lane.line_table({grid.width, 0}, [&] { return line_roots(layout.row); })),
        column_roots_(lane.line_table({grid.height, 0}, [&] { return line_roots(layout.column); })),
        places_(lane.line_table({grid.width, slabs_.kept},
                                [&] { return column_places(layout.row, slabs_.kept); })) {
    const Real strength = real(job.beta * job.weight);
    if (recursive) {
      lane.launch({.kernel = Kernel::fill_decays, .threads = slabs_.kept}, lane.spectrum(job), places_, grid_,
                  slabs_, layout.row, strength, gain_);
    } else {
      lane.launch({.kernel = Kernel::fill_fused_gain, .threads = int64_t{slabs_.kept} * grid.height / 4},
                  lane.spectrum(job), places_, grid_, slabs_, layout.row, layout.column, strength,
                  real(DenoiseJob::kLargestPower), gain_);
    }
  }

  [[nodiscard]] const SolveGrid &grid() const override { return grid_; }

  void start(int64_t planes) override { grid_.planes = static_cast<i32>(planes); }

  void advance(void *u0, int done, int count) override {
    if (done == 0) {
      step(u0, ROWS_FIRST_STEP);
      --count;
    }
    for (; count >= kRecordedSteps; count -= kRecordedSteps) {
      lane_.replay(recording_key(), [&] {
        for (int i = 0; i < kRecordedSteps; ++i) {
          step(u0, ROWS_STEP);
        }
      });
    }
    for (; count > 0; --count) {
      step(u0, ROWS_STEP);
    }
  }

  void *noise(int done) override {
    if (done == 0) {
      lane_.clear(noise_, grid_.planes * plane_bytes(), false);
    } else {
      launch_rows(gain_, ROWS_NOISE);  // u0 is not read
    }
    return noise_;
  }

 private:
  [[nodiscard]] int64_t plane_bytes() const { return grid_points(grid_) * kRealBytes; }

  // A table may have left the cache and come back elsewhere.
  [[nodiscard]] std::vector<double> recording_key() const {
    const auto address = [](void *table) { return static_cast<double>(reinterpret_cast<uintptr_t>(table)); };
    std::vector<double> key = {job_.beta,
                               job_.relaxation,
                               static_cast<double>(slabs_.kept),
                               recursive_ ? 1.0 : 0.0,
                               address(row_roots_),
                               address(column_roots_),
                               address(places_)};
    const auto sizes = std::bit_cast<std::array<i32, sizeof grid_ / sizeof(i32)>>(grid_);
    key.insert(key.end(), sizes.begin(), sizes.end());
    return key;
  }

  [[nodiscard]] Launch groups(Kernel kernel, int64_t for_each_plane, const GroupShape &shape,
                              bool starts_early) const {
    return {.kernel = kernel,
            .tiles = for_each_plane * grid_.planes,
            .tile_threads = shape.threads,
            .local_bytes = shape.local_bytes,
            .starts_early = starts_early};
  }

  void step(void *u0, i32 mode) {
    launch_rows(u0, mode);
    launch_columns();
  }

  void launch_rows(void *u0, i32 mode) {
    lane_.launch(groups(Kernel::fused_rows, slabs_.count, layout_.row_groups, mode != ROWS_FIRST_STEP), u0,
                 r_, spectrum_, noise_, row_roots_, places_, grid_, slabs_, layout_.row, real(job_.beta),
                 real(job_.relaxation), mode);
  }

  // A few groups that start early would all crowd onto the units that the slabs leave idle.
  void launch_columns() {
    const bool many = int64_t{slabs_.kept} * grid_.planes > 4 * lane_.limits().units;
    const Launch launch = groups(recursive_ ? Kernel::recursive_columns : Kernel::fused_columns, slabs_.kept,
                                 layout_.column_groups, many);
    if (recursive_) {
      lane_.launch(launch, spectrum_, gain_, slabs_, layout_.column);
    } else {
      lane_.launch(launch, spectrum_, gain_, column_roots_, slabs_, layout_.column);
    }
  }

  Lane &lane_;
  const DenoiseJob &job_;
  SolveGrid grid_;
  FusedLayout layout_;
  Slabs slabs_;
  bool recursive_;
  void *r_;
  void *spectrum_;
  void *noise_;
  void *gain_;  // or the decays
  void *row_roots_;
  void *column_roots_;
  void *places_;
};

}  // namespace

std::unique_ptr<Stepper> make_fused_stepper(Lane &lane, const DenoiseJob &job, int64_t capacity) {
  const NoiseSpectrum &spectrum = *job.spectrum;
  if (!lane.limits().fuses_transforms || job.precision != SampleType::f32 || spectrum.is_volume() ||
      spectrum.spacing[0] != 1 || spectrum.spacing[1] != 1) {
    return nullptr;
  }
  const std::shared_ptr<const NoiseEnvelope> envelope = lane.envelope(spectrum);
  const bool upright_line = envelope->allows_recursion(1, job) && !envelope->allows_recursion(0, job);
  const NoiseBand best = upright_line ? envelope->along(1, job) : envelope->narrowest(job);
  for (const NoiseBand &band : {best, envelope->along(1 - best.axis, job)}) {
    const bool turned = band.axis == 1;
    const GridAxis &along = turned ? spectrum.y : spectrum.x;
    const GridAxis &across = turned ? spectrum.x : spectrum.y;
    const bool recursive = envelope->allows_recursion(band.axis, job);
    if (const auto layout = fused_layout(along.grid, across.grid, band.kept, recursive, lane.limits())) {
      return std::make_unique<FusedStepper>(
          lane, job, make_grid(along, across, spectrum.z, along.grid, turned), *layout, recursive, capacity);
    }
  }
  return nullptr;
}

}  // namespace gpuimg::gpu
