#include <numeric>

#include "backends/gpu/operations.hpp"
#include "backends/gpu/stepper.hpp"

namespace gpuimg::gpu {
namespace {

// Small planes are solved together up to this size, which fills a large card.
constexpr int64_t kBatchPixels = int64_t{1} << 22;
// Between two reports of progress, which only count what is enqueued.
constexpr int kStepsAtOnce = 64;
constexpr int64_t kPixelsPerSum = 1 << 12;
constexpr int64_t kMostSums = 1 << 10;

// Of the larger stepper, the library's: u0, and twice both r and b; and about as much as one more for the
// spectrum, and for the FFT library, which takes two in 3-D.
int64_t bytes_per_element(const SolveKind &kind) {
  return ((kind.volume ? 12 : 9) + (kind.has_tolerance ? 1 : 0)) * sample_size(kind.precision);
}

// In the largest buffer, that of r.
int64_t components(const SolveKind &kind) {
  return kind.volume ? 3 : 2;
}

// Of one solve, with the rows padded for a transform in place.
int64_t elements(const NoiseSpectrum &spectrum) {
  return 2 * spectrum.columns() * spectrum.y.grid * spectrum.z.grid;
}

// Runs up to `capacity` solves at a time.
class Solver {
 public:
  Solver(Lane &lane, const DenoiseJob &job, int64_t capacity, SliceTally &tally)
      : lane_(lane), job_(job), tally_(tally), capacity_(capacity), f64_(job.precision == SampleType::f64) {
    stepper_ = make_fused_stepper(lane, job, capacity);
    if (!stepper_) {
      stepper_ = make_library_stepper(lane, job, capacity);
    }
    const int64_t bytes = capacity * grid_points(grid()) * sample_size(job.precision);
    u0_ = lane.scratch(Slot::solver_u0, bytes);
    tested_ = job.tolerance > 0 ? lane.scratch(Slot::solver_tested, bytes) : nullptr;
  }

  void solve(const View &in, const View &out) {
    const int64_t slices_each = job_.spectrum->is_volume() ? in.depth : 1;
    const int64_t solves = in.depth / slices_each * in.colour_channels();
    for (int64_t first = 0; first < solves; first += capacity_) {
      stepper_->start(std::min(capacity_, solves - first));
      const Batch batch{in, out, static_cast<i32>(slices_each), static_cast<i32>(first)};
      load(batch);
      iterate(batch);
    }
    if (in.has_alpha) {
      copy_channel(lane_, in, out, in.channels - 1);
    }
  }

 private:
  struct Batch {
    const View &in;
    const View &out;
    i32 slices_each;
    i32 first;
  };

  [[nodiscard]] const SolveGrid &grid() const { return stepper_->grid(); }

  // For one plane; see pixel_in_strips.
  [[nodiscard]] int64_t copying_threads(int64_t width, int64_t height) const {
    return round_up(width, grid().turned != 0 ? TURNED_STRIP : 1) * divide_up(height, COPIED_ROWS);
  }

  void load(const Batch &batch) {
    const SampleCurve &curve = job_.curve;
    const View in = job_.guide.value_or(batch.in);
    lane_.launch({.kernel = Kernel::load_planes,
                  .f64 = f64_,
                  .threads = copying_threads(grid().width, grid().height) * grid().depth * grid().planes},
                 in.data, strided(in), batch.slices_each, batch.first, grid(), lane_.wide(curve.shift),
                 lane_.wide(curve.floor), i32{curve.log}, lane_.wide(job_.offset), lane_.wide(job_.scale),
                 u0_);
    if (tested_ != nullptr) {
      lane_.clear(tested_, grid().planes * grid_points(grid()) * sample_size(job_.precision), f64_);
    }
  }

  // A solve that has settled is stored at once. It then runs on with the others, and is ignored.
  void iterate(const Batch &batch) {
    const int64_t slices = int64_t{grid().planes} * batch.slices_each;
    std::vector<bool> stored(grid().planes);
    int done = 0;
    while (done < job_.steps && std::find(stored.begin(), stored.end(), false) != stored.end()) {
      const int count =
          std::min(job_.tolerance > 0 ? DenoiseJob::kStepsPerTest : kStepsAtOnce, job_.steps - done);
      tally_.step(count * slices);
      stepper_->advance(u0_, done, count);
      done += count;
      if (job_.tests_after(done)) {
        store_settled(batch, stepper_->noise(done), stored);
      }
    }
    if (done < job_.steps) {
      tally_.step((job_.steps - done) * slices);
    } else {
      std::vector<bool> rest = stored;
      rest.flip();
      store(batch, stepper_->noise(done), rest);
    }
    tally_.stop_after(done);
  }

  void store_settled(const Batch &batch, void *noise, std::vector<bool> &stored) {
    const View &in = batch.in;
    const auto width = static_cast<i32>(grid().turned != 0 ? in.height : in.width);
    const auto height = static_cast<i32>(grid().turned != 0 ? in.width : in.height);
    const int64_t rows = int64_t{height} * batch.slices_each;
    const int64_t parts = std::clamp<int64_t>(width * rows / kPixelsPerSum, 1, std::min(rows, kMostSums));
    lane_.launch({.kernel = Kernel::sum_changes, .f64 = f64_, .tiles = grid().planes * parts}, noise, tested_,
                 grid(), width, height, batch.slices_each, static_cast<i32>(parts),
                 lane_.wide_results(capacity_ * parts));
    const std::vector<double> sums = lane_.download_wide_results(grid().planes * parts);
    std::vector<bool> settled(stored.size());
    for (int64_t plane = 0; plane < grid().planes; ++plane) {
      const double squares =
          std::accumulate(sums.begin() + plane * parts, sums.begin() + (plane + 1) * parts, 0.0);
      settled[plane] = !stored[plane] && job_.has_settled(squares, width * rows);
      stored[plane] = stored[plane] || settled[plane];
    }
    store(batch, noise, settled);
  }

  // One launch for each run of chosen solves.
  void store(const Batch &batch, void *noise, const std::vector<bool> &chosen) {
    const View &in = batch.in;
    const int64_t threads_each = copying_threads(in.width, in.height) * batch.slices_each;
    for (auto begin = std::find(chosen.begin(), chosen.end(), true); begin != chosen.end();) {
      const auto end = std::find(begin, chosen.end(), false);
      if (batch.out.memory != Memory::host) {  // the caller's own, not a copy
        tally_.begin_writing();
      }
      lane_.launch({.kernel = Kernel::store_planes, .f64 = f64_, .threads = (end - begin) * threads_each},
                   in.data, strided(in), batch.out.data, strided(batch.out), batch.slices_each, batch.first,
                   static_cast<i32>(begin - chosen.begin()), static_cast<i32>(end - begin), grid(),
                   lane_.wide(job_.curve.shift), i32{job_.curve.log}, lane_.wide(job_.scale),
                   lane_.wide(job_.limit.least), lane_.wide(job_.limit.most), noise);
      begin = std::find(end, chosen.end(), true);
    }
  }

  Lane &lane_;
  const DenoiseJob &job_;
  SliceTally &tally_;
  int64_t capacity_;
  bool f64_;
  std::unique_ptr<Stepper> stepper_;
  void *u0_;
  void *tested_;  // b as it was at the last test of the tolerance
};

}  // namespace

int64_t largest_grid(const SolveKind &kind, const DeviceLimits &limits, int64_t memory_limit) {
  const int64_t memory = std::min(limits.memory / 8 * 7, memory_limit > 0 ? memory_limit : limits.memory);
  const int64_t largest = std::max(components(kind) * sample_size(kind.precision), kind.pixel_bytes);
  const int64_t most = std::min({memory / (bytes_per_element(kind) + kind.pixel_bytes),
                                 limits.max_allocation / largest, kMaxElements / components(kind)});
  return most / 17 * 16;  // room for the padding of the rows
}

Share denoise_share(const DenoiseJob &job, const View &in, const View &out) {
  if (job.spectrum->is_volume()) {
    return {in.depth, 0, false};
  }
  const int64_t slice_elements = elements(*job.spectrum) * in.colour_channels();
  const int64_t slices = std::max<int64_t>(kBatchPixels / slice_elements, 1);
  return {slices, slices * (slice_elements * bytes_per_element(job.kind()) + transfer_bytes(in, out))};
}

void solve_in_place(Lane &lane, const DenoiseJob &job, const View &plane, SliceTally &tally) {
  const int64_t count = elements(*job.spectrum) * components(job.kind());
  lane.check_fits(count * sample_size(job.precision), count);
  Solver(lane, job, 1, tally).solve(plane, plane);
}

void denoise(Lane &lane, const DenoiseJob &job, const View &in, const View &out, SliceTally &tally) {
  if (job.tolerance > 0 && lane.is_captured()) {
    fail(GPUIMG_ERROR_UNSUPPORTED,
         "a tolerance cannot be tested during graph capture; give only the iterations");
  }
  const SolveKind kind = job.kind();
  const int64_t colours = in.colour_channels();
  const int64_t slices_each = kind.volume ? in.depth : 1;
  const int64_t count = elements(*job.spectrum);
  const int64_t solves =
      lane.batch_size(std::min(in.depth / slices_each * colours, std::max<int64_t>(kBatchPixels / count, 1)),
                      count * bytes_per_element(kind) + slices_each * transfer_bytes(in, out),
                      std::max(count * components(kind) * sample_size(job.precision),
                               slices_each * largest_transfer(in, out)),
                      count * components(kind));
  const int64_t at_once = std::max<int64_t>(solves / colours, 1);
  Solver solver(lane, job, std::min(solves, at_once * colours), tally);
  lane.for_batches(in, out, at_once * slices_each, tally,
                   [&](const View &from, const View &to) { solver.solve(from, to); });
}

}  // namespace gpuimg::gpu
