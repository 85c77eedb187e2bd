#pragma once

#include "denoise/extra_outputs.hpp"
#include "denoise/solver.hpp"

namespace gpuimg::vsnr {

// Takes pages from a stack through the solver to a sink. Three batches are under way at once: one is read,
// one is solved and one is written, each in memory that the device copies fastest.
class SliceStream {
 public:
  SliceStream(Context &context, Placement &placement, Solver &solver, const Stack &pages, PageSink &sink,
              ExtraOutputs &extras)
      : context_(context),
        placement_(placement),
        solver_(solver),
        pages_(pages),
        sink_(sink),
        extras_(extras) {}

  // Goes on from page `first` until the end, or a page that `takes` refuses. Returns that page's number.
  int64_t run(int64_t first, const std::function<bool(const View &shape)> &takes, Report &report);

 private:
  struct Batch {
    int64_t first = 0;
    View before{.depth = 0};
    View after;  // the same samples, unless the extra outputs need both
    std::shared_ptr<void> memory;
    int64_t bytes = 0;

    [[nodiscard]] bool is_empty() const { return before.depth == 0; }
  };

  // Of the next pages that can be solved together.
  [[nodiscard]] View batch_shape(int64_t first) const;
  void prepare(Batch &batch, const View &shape);
  void write(const Batch &batch, Report &report);

  Context &context_;
  Placement &placement_;
  Solver &solver_;
  const Stack &pages_;
  PageSink &sink_;
  ExtraOutputs &extras_;
  std::array<Batch, 3> batches_;
};

}  // namespace gpuimg::vsnr
