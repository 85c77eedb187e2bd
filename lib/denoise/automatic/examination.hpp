// One plane, from its samples to its result.
#pragma once

#include "denoise/automatic/treatments.hpp"
#include "denoise/automatic/verdict.hpp"

namespace gpuimg::vsnr {

// What was found in a plane, and done to it.
struct Outcome {
  double score = 0;  // of the strongest pattern that was looked at
  double degrees = 0;
  std::vector<Treatment> treatments;  // as they were applied, with nothing left open
  std::vector<Verdict> verdicts;      // for the colours to agree on; a ridge too faint to judge has odds of 0
  int64_t mended_lines = 0;
  bool has_drawn_lines = false;
  int steps = 0;  // the most that a solve took
};

// A slice's stripes may lie this far from its treatment's direction.
constexpr double kOwnDegrees = 12;

// Mends faulty lines, and hides what is no part of the specimen from all that follows.
Outcome prepare(Plane &plane, bool mends_columns, bool mends_rows);

class Examination {
 public:
  // Without a `job`, treatments are only chosen: the plane is changed just as far as that needs.
  Examination(Context &context, Plane &plane, const DenoiseSettings &settings, const Grid &grid,
              const DenoiseJob *job)
      : context_(context), plane_(plane), settings_(settings), grid_(grid), job_(job) {}

  Outcome choose_and_apply();
  Outcome apply(const std::vector<Treatment> &treatments);

 private:
  [[nodiscard]] Ridge first_ridge(const std::vector<Ridge> &ridges) const;
  void consider(const Ridge &ridge, bool is_given, std::vector<Ridge> &ridges);
  std::optional<Treatment> adapt(Treatment treatment);
  void run(const Treatment &treatment);

  Context &context_;
  Plane &plane_;
  const DenoiseSettings &settings_;
  Grid grid_;
  const DenoiseJob *job_;
  Outcome outcome_;
  std::vector<Treatment> waiting_;
  bool is_found_ = false;
};

}  // namespace gpuimg::vsnr
