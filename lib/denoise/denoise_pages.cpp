#include "denoise/blocks/blocks.hpp"
#include "denoise/denoise.hpp"
#include "denoise/slice_stream.hpp"

namespace gpuimg::vsnr {
namespace {

// A file's pages as volumes. Those of channels or times that take turns in the file are solved side by side,
// so that pages are written in their order.
struct Volumes {
  explicit Volumes(const StackInfo &info) : slices(info.slices), joined(slices > 1 ? info.slice_step : 1) {}

  [[nodiscard]] Substack::Choice from(int64_t page) const { return {page, slices, joined, joined}; }
  [[nodiscard]] int64_t pages_each() const { return slices * joined; }

  int64_t slices;
  int64_t joined;
};

void check_alike(const PageSource &source, const Stack &pages) {
  const View first = pages.shape(0);
  for (int64_t page = 1; page < pages.depth(); ++page) {
    check_argument(pages.shape(page).same_slice_format(first), source.describe(page),
                   " differs from the first page in size, type or channels, so they make no volume");
  }
}

class FileRun {
 public:
  FileRun(Context &context, Solver &solver, const Stack &pages, PageSink &sink, ExtraOutputs &extras,
          Report &report)
      : context_(context), solver_(solver), pages_(pages), sink_(sink), extras_(extras), report_(report) {}

  void solve_slices(Placement &placement) {
    SliceStream stream(context_, placement, solver_, pages_, sink_, extras_);
    for (int64_t page = 0; page < pages_.depth(); ++page) {
      std::optional<BlockPlan> plan;
      const auto fits = [&](const View &shape) {
        plan = solver_.plan(shape, shape.type);
        return !plan;
      };
      page = stream.run(page, fits, report_);
      if (plan) {
        solver_.begin_blocks(page);
        solve_together({.first = page}, plan);
        solver_.begin_blocks(std::nullopt);
      }
    }
  }

  // One volume, or one page that is too large for the stream.
  void solve_together(const Substack::Choice &choice, const std::optional<BlockPlan> &plan) {
    const Substack input(context_, pages_, choice);
    const View shape = resized(input.shape(0), input.size());
    Image before;
    const auto deliver = [&](const View &rows, int64_t z, int64_t y) {
      if (extras_.is_wanted()) {
        input.read({0, y, z}, before.reshape(rows));
      }
      for (int64_t index = 0; index < choice.joined; ++index) {
        write_pages(sink_, input.member(rows, index), shape.height, report_);
        if (extras_.is_wanted()) {
          extras_.add(input.member(before.view(), index), input.member(rows, index),
                      choice.first + z * choice.step + index, y, shape.height, report_);
        }
      }
    };
    if (plan) {
      solve_in_blocks(context_, solver_, *plan, input, {.type = shape.type, .deliver = deliver});
      return;
    }
    const Image volume(shape);
    input.read({}, volume.view());
    solver_.solve(volume.view(), volume.view());
    for (int64_t z = 0; z < shape.depth; ++z) {
      deliver(volume.view().slice(z), z, 0);
    }
  }

 private:
  Context &context_;
  Solver &solver_;
  const Stack &pages_;
  PageSink &sink_;
  ExtraOutputs &extras_;
  Report &report_;
};

// Takes the spacing from the file, and solves in 2-D what has no depth.
void adapt(DenoiseSettings &settings, const StackInfo &info, int64_t pages, Report &report) {
  if (!settings.spacing && info.x_spacing > 0 && info.y_spacing > 0 && info.z_spacing > 0) {
    settings.spacing = {info.x_spacing, info.y_spacing, info.z_spacing};
  }
  settings.page_channels = {info.channels, info.channel_step};
  check_argument(!settings.along_z || info.slices > 1,
                 "stripes along z need a stack of slices, but by the file's metadata it has one");
  if (settings.volume && info.slices == 1 && pages > 1) {
    report.warn_once(
        "by the file's metadata its pages are channels or times, not slices; each is solved in 2-D");
    settings.volume = false;
  }
}

}  // namespace

void denoise(Context &context, const PageSource &source, PageSink &sink, DenoiseSettings settings,
             const CallSettings &call, Report &report) {
  check_argument(!settings.block, "a block is for images in memory, not for files");
  check_argument(settings.noise_sink != &sink && settings.preview_sink != &sink,
                 "the noise or the preview has the result's writer; give each its own");
  sink.inherit(source);
  ExtraOutputs extras(context, settings, source.count(), &source);
  const StackInfo info = source.stack();
  adapt(settings, info, source.count(), report);
  const PageStack pages(context, source);
  const View shape = resized(pages.shape(0), pages.size());
  const Volumes volumes(info);
  std::optional<Substack> first_volume;
  if (settings.volume) {
    check_alike(source, pages);
    first_volume.emplace(context, pages, volumes.from(0));
  }
  const Stack &solved = first_volume ? static_cast<const Stack &>(*first_volume) : pages;

  // A GPU wakes while the pages are measured. The CPU is opened first, or it would have to wait for that.
  context.cpu();
  std::optional<Placement> placed;
  Model model;
  context.workers().for_each(2, [&](int64_t task) {
    if (task == 0) {
      placed.emplace(context, denoise_workload(shape, solved.size(), shape.type, settings), call, shape,
                     report);
      placed->wake();
    } else {
      Progress waiting(call.progress, progress_units(shape, settings));
      model = make_model(context, pages, solved, settings, waiting);
    }
  });
  Placement &placement = placed.value();  // NOLINT(bugprone-unchecked-optional-access)
  // Treatments within slices need no volume.
  settings.volume = settings.volume && (settings.along_z || !model.noise.is_empty());

  Solver solver(context, placement, model, settings, call, report);
  FileRun run(context, solver, pages, sink, extras, report);
  solver.run(resized(solved.shape(0), solved.size()), shape, shape.type,
             [&](const std::optional<BlockPlan> &plan) {
               if (!settings.volume) {
                 run.solve_slices(placement);
                 return;
               }
               for (int64_t page = 0; page < source.count(); page += volumes.pages_each()) {
                 run.solve_together(volumes.from(page), plan);
               }
             });
  describe(model, settings, report);
  extras.finish(report);
}

}  // namespace gpuimg::vsnr
