#include "backends/gpu/operations.hpp"
#include "backends/parameters.hpp"

namespace gpuimg::gpu {
namespace {

// Small planes are solved together up to this size, which fills a large card.
constexpr int64_t kBatchPixels = int64_t{1} << 22;
// u0, and twice both r and b; and about as much as one more for the spectrum, and for the FFT library.
constexpr int64_t kPlanesOfMemory = 9;

// A step reads one state and writes the other, so that no thread waits for its neighbours.
struct State {
  void *r;
  void *b;
};

// Solves up to `capacity` planes at a time.
class Solver {
 public:
  Solver(Lane &lane, const DenoiseJob &job, int64_t capacity, SliceTally &tally)
      : lane_(lane), job_(job), tally_(tally), capacity_(capacity), f64_(job.precision == SampleType::f64) {
    const NoiseSpectrum &spectrum = *job.spectrum;
    grid_ = {static_cast<i32>(spectrum.x.grid),    static_cast<i32>(spectrum.y.grid),
             static_cast<i32>(spectrum.columns()), 0,
             static_cast<i32>(spectrum.x.before),  static_cast<i32>(spectrum.y.before),
             static_cast<i32>(spectrum.x.inside),  static_cast<i32>(spectrum.y.inside)};
    const int64_t size = sample_size(job.precision);
    const int64_t plane_bytes = capacity * points() * size;
    const int64_t padded_bytes = capacity * 2 * frequencies() * size;
    u0_ = lane.scratch(Slot::first, plane_bytes);
    states_ = {{{lane.scratch(Slot::second, 2 * plane_bytes), lane.scratch(Slot::third, padded_bytes)},
                {lane.scratch(Slot::fourth, 2 * plane_bytes), lane.scratch(Slot::fifth, padded_bytes)}}};
    gain_ = lane.scratch(Slot::sixth, frequencies() * size);
    launch(Kernel::fill_gain, frequencies(), lane.spectrum(job), grid_, real(job.beta * job.weight),
           real(DenoiseJob::kLargestPower), gain_);
  }

  void solve(const View &in, const View &out) {
    const int64_t planes = in.depth * in.colour_channels();
    for (int64_t first = 0; first < planes; first += capacity_) {
      grid_.planes = static_cast<i32>(std::min(capacity_, planes - first));
      launch(Kernel::load_planes, grid_.planes * points(), in.data, strided(in), static_cast<i32>(first),
             grid_, wide(job_.offset), wide(job_.scale), u0_, states_[0].r, states_[0].b);
      iterate();
      launch(Kernel::store_planes, grid_.planes * in.width * in.height, in.data, strided(in), out.data,
             strided(out), static_cast<i32>(first), grid_, wide(job_.scale), states_[job_.steps % 2].b);
    }
    tally_.stop_after(job_.steps);
    if (in.has_alpha) {
      copy_channel(lane_, in, out, in.channels - 1);
    }
  }

 private:
  [[nodiscard]] int64_t points() const { return int64_t{grid_.width} * grid_.height; }
  [[nodiscard]] int64_t frequencies() const { return int64_t{grid_.columns} * grid_.height; }
  [[nodiscard]] Real real(double value) const { return {value, f64_}; }
  [[nodiscard]] Real wide(double value) const { return {value, lane_.limits().has_f64}; }

  template <class... Values>
  void launch(Kernel kernel, int64_t threads, const Values &...values) {
    lane_.launch({.kernel = kernel, .f64 = f64_, .threads = threads}, values...);
  }

  // Two steps bring the states back to their places, so one recording serves any number of iterations.
  void iterate() {
    Fft &fft = lane_.fft({grid_.width, grid_.height, grid_.planes, f64_});
    std::vector<double> key = {job_.beta, job_.relaxation, f64_ ? 1.0 : 0.0};
    for (const i32 size :
         {grid_.width, grid_.height, grid_.planes, grid_.inside_width, grid_.inside_height}) {
      key.push_back(size);
    }
    for (int pair = 0; pair < job_.steps / 2; ++pair) {
      tally_.step(int64_t{2} * grid_.planes);
      lane_.replay(key, [&] {
        step(fft, states_[0], states_[1]);
        step(fft, states_[1], states_[0]);
      });
    }
    if (job_.steps % 2 == 1) {
      tally_.step(grid_.planes);
      step(fft, states_[0], states_[1]);
    }
  }

  void step(Fft &fft, const State &from, const State &to) {
    launch(Kernel::stencil, grid_.planes * divide_up(grid_.height, STENCIL_ROWS) * grid_.width, u0_, from.b,
           from.r, to.r, to.b, grid_, real(job_.beta), real(job_.relaxation));
    fft.forward(to.b);
    launch(Kernel::apply_gain, grid_.planes * frequencies(), to.b, gain_, grid_);
    fft.inverse(to.b);
  }

  Lane &lane_;
  const DenoiseJob &job_;
  SliceTally &tally_;
  int64_t capacity_;
  bool f64_;
  Grid grid_{};
  void *u0_;
  void *gain_;
  std::array<State, 2> states_{};
};

}  // namespace

int64_t largest_grid(const SolveKind &kind, const DeviceLimits &limits, int64_t memory_limit) {
  constexpr int64_t kPlanesOfVolume = 13;
  const int64_t size = sample_size(kind.precision);
  const int64_t planes = (kind.volume ? kPlanesOfVolume : kPlanesOfMemory) + (kind.has_tolerance ? 1 : 0);
  const int64_t memory = std::min(limits.memory / 8 * 7, memory_limit > 0 ? memory_limit : limits.memory);
  const int64_t elements =
      std::min({memory / (planes * size + kind.pixel_bytes),
                limits.max_allocation / std::max(3 * size, kind.pixel_bytes), kMaxElements / 3});
  return elements / 17 * 16;  // the rows that are transformed have two more reals
}

void denoise(Lane &lane, const DenoiseJob &job, const View &in, const View &out, SliceTally &tally) {
  const int64_t colours = in.colour_channels();
  const int64_t elements = 2 * job.spectrum->columns() * job.spectrum->y.grid;
  const int64_t plane_bytes = elements * sample_size(job.precision);
  const int64_t planes =
      lane.batch_size(std::min(in.depth * colours, std::max<int64_t>(kBatchPixels / elements, 1)),
                      kPlanesOfMemory * plane_bytes + transfer_bytes(in, out),
                      std::max(2 * plane_bytes, largest_transfer(in, out)), elements);
  const int64_t slices = std::max<int64_t>(planes / colours, 1);
  Solver solver(lane, job, std::min(planes, slices * colours), tally);
  lane.for_batches(in, out, slices, tally, [&](const View &from, const View &to) { solver.solve(from, to); });
}

}  // namespace gpuimg::gpu
