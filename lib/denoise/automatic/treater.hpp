#pragma once

#include <map>

#include "denoise/automatic/sampling.hpp"
#include "denoise/automatic/summary.hpp"

namespace gpuimg::vsnr {

// The treatments of one call. Until they are settled, each plane chooses its own.
class Treater {
 public:
  // The treatments that the settings give are settled at once.
  Treater(Context &context, const Stack &input, const DenoiseSettings &settings, const Range &range);

  // Chooses from a few slices. A stack in which they show nothing stays unsettled.
  void settle(Progress &progress);
  // A filter does the work. Only what was found is still reported.
  void hand_over() {
    settled_.emplace();
    findings_.is_handed_over = true;
  }
  [[nodiscard]] bool has_work() const { return !findings_.is_handed_over; }
  [[nodiscard]] std::vector<Treatment> treatments() const {
    return settled_.value_or(std::vector<Treatment>());
  }

  // How far a cut across each axis is felt.
  [[nodiscard]] Point overlap(const Point &size) const;
  // From now on, blocks of this slice are treated, all alike. Without one, whole slices are again.
  void begin_blocks(std::optional<int64_t> slice);

  // `slice` is the input's index of the first of `in`. `job` has the solver's settings and the limit.
  void run(Device &device, const View &in, const View &out, int64_t slice, const Grid &grid,
           const DenoiseJob &job, const Stream &stream, SliceTally &tally);

  void describe(Report &report) const;

 private:
  [[nodiscard]] int64_t channel_of(int64_t slice, int64_t colours, int64_t colour) const;
  [[nodiscard]] std::vector<Treatment> for_channel(int64_t channel) const;
  std::vector<Outcome> choose_for_colours(Workbench &bench, const View &slice);
  void note(int64_t channel, const Outcome &outcome);

  Context &context_;
  const Stack &input_;
  const DenoiseSettings &settings_;
  int64_t channels_;
  bool is_sampled_ = false;
  std::optional<std::vector<Treatment>> settled_;
  std::optional<std::vector<std::vector<Treatment>>> of_blocks_;  // for each colour
  std::mutex mutex_;
  Findings findings_;
  std::map<int64_t, std::vector<Treatment>> chosen_;  // by each channel of a single image
};

}  // namespace gpuimg::vsnr
