#include "denoise/solver.hpp"

#include "denoise/automatic/treater.hpp"
#include "denoise/blocks/overlap.hpp"
#include "denoise/noise_spectrum.hpp"
#include "interface/noise_band.hpp"

namespace gpuimg::vsnr {
namespace {

// About ten seconds of one core. Measuring FFT plans takes one, and gains up to a quarter.
constexpr double kPatientPixelSteps = 1.5e9;
// Of the memory limit; the rest is for reading and writing.
constexpr double kShareOfSolve = 0.75;
constexpr int64_t kSpectrumBytesPerPoint = 4;

// The start, b = 0, counts as the first iteration.
int steps_of(const DenoiseSettings &settings) {
  return settings.iterations - 1;
}

}  // namespace

Workload denoise_workload(const View &shape, const Point &size, SampleType out_type,
                          const DenoiseSettings &settings) {
  const double points_a_slice = settings.grid(size).points() / static_cast<double>(settings.solved(size)[2]);
  return {.operation = Operation::denoise,
          .slices = shape.depth,
          .slice_pixels = static_cast<int64_t>(points_a_slice) * shape.colour_channels(),
          .slice_bytes = shape.slice_bytes() + retyped(shape, out_type).slice_bytes(),
          .steps = steps_of(settings),
          .variant = (settings.is_automatic() || !settings.treatments.empty() ? 1 : 0) +
                     (settings.volume ? 2 : 0) + (settings.tolerance > 0 ? 4 : 0),
          .needs_f64 = settings.precision == SampleType::f64 || shape.type == SampleType::f64 ||
                       out_type == SampleType::f64};
}

int64_t progress_units(const View &shape, const DenoiseSettings &settings) {
  return shape.depth * (shape.colour_channels() * steps_of(settings) + 1);
}

Solver::Solver(Context &context, Placement &placement, const Model &model, const DenoiseSettings &settings,
               const CallSettings &call, Report &report)
    : context_(context),
      placement_(placement),
      model_(model),
      settings_(settings),
      call_(call),
      report_(report),
      job_{.precision = settings.precision,
           .steps = steps_of(settings),
           .beta = settings.beta,
           .relaxation = settings.relaxation,
           .weight = model.weight,
           .offset = model.scale.offset,
           .scale = model.scale.scale,
           .curve = model.scale.curve,
           .limit = settings.clip && model.range ? Limit{model.range->min, model.range->max} : Limit{},
           .tolerance = settings.tolerance} {}

std::optional<BlockPlan> Solver::plan(const View &shape, SampleType out_type) const {
  const Point size = settings_.solved(size_of(shape));
  // Along z, one plane is solved at a time. A block is then only samples, and needs no pad.
  const Grid whole = settings_.along_z ? make_grid(size, true) : settings_.grid(size);
  const bool on_host = shape.memory == Memory::host;
  const int64_t pixel_bytes = 2 * shape.channels * sample_size(Block::type_for(shape.type, out_type));
  const int64_t bench_bytes = model_.treater ? Workbench::kBytesPerPixel : 0;
  const SolveKind kind{settings_.precision, whole.is_volume(), settings_.tolerance > 0,
                       (on_host ? pixel_bytes : 0) + bench_bytes};
  const auto on_device = static_cast<double>(settings_.along_z ? context_.cpu().largest_grid(kind)
                                                               : placement_.largest_grid(kind));
  const auto limit = static_cast<double>(context_.host().memory_limit);
  const double bytes_of_solve =
      limit / std::max(on_device, 1.0) + static_cast<double>(kSpectrumBytesPerPoint + bench_bytes);
  const double bytes_per_point =
      ((settings_.along_z ? 0 : bytes_of_solve) + static_cast<double>(pixel_bytes)) / kShareOfSolve;
  const double within_limit = limit > 0 ? limit / bytes_per_point : on_device;
  const double most_points =
      std::min(most_points_, settings_.along_z ? within_limit : std::min(on_device, within_limit));
  if (whole.points() <= most_points) {
    return std::nullopt;
  }
  if (model_.treater) {
    Progress waiting(call_.progress, 1);
    model_.treater->settle(waiting);
  }
  const Point overlap = on_host && !settings_.block ? block_overlap(context_, model_, settings_, size) : size;
  if (auto blocks = plan_blocks(whole, size, overlap, most_points)) {
    return blocks;
  }
  if (limit > 0 && whole.points() > static_cast<double>(context_.cpu().largest_grid(kind))) {
    const double needed = std::min(least_block_points(whole, size, overlap) * bytes_per_point, 0x1p62);
    fail(GPUIMG_ERROR_LIMIT, "the smallest block that leaves no seams needs ",
         mebibytes(static_cast<int64_t>(needed)), " of working memory, but the memory limit is ",
         mebibytes(context_.host().memory_limit), "; raise the limit, or use shorter or weaker filters");
  }
  return std::nullopt;
}

void Solver::run(const View &each, const View &all, SampleType out_type,
                 const std::function<void(const std::optional<BlockPlan> &)> &work) {
  for (std::optional<BlockPlan> blocks = plan(each, out_type);;) {
    try {
      expect(all, blocks);
      work(blocks);
      break;
    } catch (...) {
      if (current_failure().status != GPUIMG_ERROR_MEMORY || has_written_) {
        throw;
      }
      most_points_ = (blocks ? blocks->points() : settings_.grid(size_of(each)).points()) / 2;
      job_.spectrum.reset();
      forget_noise_spectra(context_);
      blocks = plan(each, out_type);
      if (!blocks) {
        throw;
      }
    }
  }
  report_.numbers["iterations"] = model_.noise.is_empty() ? 0 : most_steps_ + 1;
  progress_->complete();
}

void Solver::expect(const View &all, const std::optional<BlockPlan> &blocks) {
  int64_t units = progress_units(all, settings_);
  if (blocks) {
    units = units / blocks->size[2] * blocks->count() * blocks->windows({})[2].length();
    report_.numbers["blocks"] = static_cast<double>(blocks->count());
  }
  progress_ = std::make_unique<Progress>(call_.progress, units);
  job_.patient =
      placement_.workload().pixels() * job_.steps / context_.workers().count() > kPatientPixelSteps;
}

void Solver::begin_blocks(std::optional<int64_t> slice) {
  if (model_.treater && model_.treater->has_work()) {
    model_.treater->begin_blocks(slice);
  }
}

void Solver::solve(const Grid &grid, const View &in, const View &out, int64_t slice) {
  const bool is_treated = model_.treater && model_.treater->has_work();
  if (is_treated) {
    treat(grid, in, out, slice);
  }
  if (!model_.noise.is_empty()) {
    job_.spectrum = noise_spectrum(context_, model_.noise, grid, model_.spacing);
    place(is_treated ? out : in, out, !grid.is_volume(),
          [&](Device &device, const View &from, const View &to, SliceTally &tally) {
            device.denoise(job_, from, to, call_.stream, tally);
            const std::lock_guard lock(steps_mutex_);
            most_steps_ = std::max(most_steps_, tally.most_steps());
          });
  }
}

// Stripes along z are those of the planes of x and z.
void Solver::treat(const Grid &grid, const View &in, const View &out, int64_t slice) {
  const std::array axes = settings_.along_z ? std::array{0, 2, 1} : std::array{0, 1, 2};
  const View planes = with_axes(in, axes);
  const Grid flat = settings_.along_z ? make_grid({in.width, in.depth, 1}, settings_.periodic)
                                      : Grid{{grid.axes[0], grid.axes[1]}};
  place(planes, with_axes(out, axes), true,
        [&](Device &device, const View &from, const View &to, SliceTally &tally) {
          model_.treater->run(device, from, to, slice + first_slice(planes, from), flat, job_, call_.stream,
                              tally);
        });
}

void Solver::place(const View &in, const View &out, bool is_divisible, const Placement::Task &task) {
  const auto watched = [&](Device &device, const View &from, const View &to, SliceTally &tally) {
    try {
      task(device, from, to, tally);
    } catch (...) {
      // The CPU does not announce its writes, but they come after it has noted a solve's steps.
      if (tally.was_writing() || tally.finished() > 0 || tally.most_steps() > 0) {
        has_written_ = true;
      }
      throw;
    }
    has_written_ = true;
  };
  if (is_divisible) {
    placement_.run(in, out, *progress_, watched);
  } else {
    placement_.run_undivided(in, out, *progress_, watched);
  }
}

}  // namespace gpuimg::vsnr
