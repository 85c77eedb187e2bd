#pragma once

#include <set>

#include "denoise/automatic/examination.hpp"

namespace gpuimg::vsnr {

// What the planes of a call have shown, for its report.
class Findings {
 public:
  void note_pattern(const Outcome &outcome);
  // Of a plane that was stored.
  void note_result(const Outcome &outcome);
  // `treatments` repeat the call.
  void describe(const std::vector<Treatment> &treatments, Report &report) const;

  bool is_given = false;        // the caller chose the treatments
  bool is_handed_over = false;  // streaks were found, and a filter removes them

 private:
  [[nodiscard]] std::string sentence(const std::string &what, double degrees, bool is_along_z) const;

  Outcome strongest_;
  std::set<Kind> kinds_;
  int64_t planes_ = 0;
  int64_t treated_planes_ = 0;
  int64_t mended_lines_ = 0;
  int most_steps_ = 0;
};

}  // namespace gpuimg::vsnr
