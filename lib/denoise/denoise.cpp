#include "denoise/denoise.hpp"

#include "denoise/blocks/blocks.hpp"
#include "denoise/blocks/overlap.hpp"
#include "denoise/extra_outputs.hpp"

namespace gpuimg::vsnr {
namespace {

// A constant whole has a range or an rms of 0, which the options cannot give; its blocks need neither.
void check_block(const DenoiseSettings &settings, const Model &model) {
  const bool lacks_range = !settings.range && model.measured.min < model.measured.max;
  const bool lacks_rms = !settings.rms && model.rms.value_or(0) > 0;
  check_argument(!lacks_range && !lacks_rms,
                 "a block needs the range and rms of the whole; gpuimg_denoise_estimate reports them");
}

// An image in memory, a volume or a few slices at a time.
class MemoryRun {
 public:
  MemoryRun(Context &context, Solver &solver, const DenoiseSettings &settings, ExtraOutputs &extras,
            const View &in, const View &out, Report &report)
      : context_(context),
        solver_(solver),
        settings_(settings),
        extras_(extras),
        in_(in),
        out_(out),
        report_(report) {}

  void solve(const std::optional<BlockPlan> &plan) {
    if (plan) {
      for (int64_t z = 0; z < in_.depth; z += plan->size[2]) {
        solve_blocks(z, *plan);
      }
      return;
    }
    const int64_t at_once = extras_.is_wanted() && !settings_.volume
                                ? std::max<int64_t>(batch_bytes(context_) / in_.slice_bytes(), 1)
                                : in_.depth;
    for (int64_t z = 0; z < in_.depth; z += at_once) {
      solve_whole(z, std::min(at_once, in_.depth - z));
    }
  }

 private:
  void solve_whole(int64_t first, int64_t count) {
    const View in = in_.slices(first, count);
    const View out = out_.slices(first, count);
    const bool keeps_copy = extras_.is_wanted() && is_in_place();
    if (keeps_copy) {
      copy_samples(in, before_.reshape(in));
    }
    if (settings_.block) {
      solve_given_block(solver_, settings_, *settings_.block, in, out);
    } else {
      solver_.solve(in, out);
    }
    if (extras_.is_wanted()) {
      extras_.add(keeps_copy ? before_.view() : in, out, first, 0, in.height, report_);
    }
  }

  void solve_blocks(int64_t first, const BlockPlan &plan) {
    const View in = in_.slices(first, plan.size[2]);
    const View out = out_.slices(first, plan.size[2]);
    const auto deliver = [&](const View &rows, int64_t z, int64_t y) {
      extras_.add(part_of(in, {0, y, z}, size_of(rows)), rows, first + z, y, in.height, report_);
      if (is_in_place()) {
        copy_samples(rows, part_of(out, {0, y, z}, size_of(rows)));
      }
    };
    solver_.begin_blocks(first);
    solve_in_blocks(context_, solver_, plan, ViewStack(in, context_.cpu(), {}),
                    {out.type, is_in_place() ? std::nullopt : std::optional(out), is_in_place(), deliver});
  }

  [[nodiscard]] bool is_in_place() const { return in_.at(0, 0) == out_.at(0, 0); }

  Context &context_;
  Solver &solver_;
  const DenoiseSettings &settings_;
  ExtraOutputs &extras_;
  View in_;
  View out_;
  Report &report_;
  Image before_;
};

}  // namespace

void denoise(Context &context, const View &in, const View &out, const DenoiseSettings &settings,
             const CallSettings &call, Report &report) {
  check_argument(in.channels == out.channels, "out has ", out.channels, " channels, but in has ",
                 in.channels);
  ExtraOutputs extras(context, settings, in.depth, nullptr);
  check_argument(in.memory == Memory::host || !(extras.is_wanted() || settings.block),
                 "a block, the noise and a preview are for images in host memory");
  check_argument(!settings.block || !settings.is_automatic(),
                 "a block needs the filters of the whole; gpuimg_denoise_estimate reports them");
  Placement placement(context, denoise_workload(in, size_of(in), out.type, settings), call, in, report);

  check_argument(!settings.along_z || in.depth > 1,
                 "stripes along z need a stack, but the image has one slice");
  const Stopwatch stopwatch;
  const ViewStack input(in, placement.reader(), call.stream);
  Progress waiting(call.progress, progress_units(in, settings));
  const Model model = make_model(context, input, input, settings, waiting);
  if (settings.block) {
    check_block(settings, model);
  }
  report.numbers["compute_ms"] += stopwatch.ms();

  Solver solver(context, placement, model, settings, call, report);
  solver.run(in, in, out.type, [&](const std::optional<BlockPlan> &plan) {
    MemoryRun(context, solver, settings, extras, in, out, report).solve(plan);
  });
  describe(model, settings, report);
  extras.finish(report);
}

void estimate_denoising(Context &context, const Stack &input, const DenoiseSettings &settings,
                        const CallSettings &call, Report &report) {
  Progress progress(call.progress, 1);
  const Model model = make_model(context, input, input, settings, progress, true);
  describe(model, settings, report);
  const Point overlap = block_overlap(context, model, settings, input.size());
  report.numbers["samples"] = model.measured.count;
  report.numbers["overlap_x"] = static_cast<double>(overlap[0]);
  report.numbers["overlap_y"] = static_cast<double>(overlap[1]);
  report.numbers["overlap_z"] = static_cast<double>(overlap[2]);
  progress.complete();
}

void estimate_denoising(Context &context, const View &in, const DenoiseSettings &settings,
                        const CallSettings &call, Report &report) {
  DeviceName reader;
  if (in.memory != Memory::host) {
    reader.backend = in.memory == Memory::cuda ? "cuda" : "opencl";
    reader.index = context.backend(reader.backend).owner(in, call.stream);
  }
  estimate_denoising(context, ViewStack(in, context.device(reader), call.stream), settings, call, report);
}

}  // namespace gpuimg::vsnr
