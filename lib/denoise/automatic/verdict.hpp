// The rules that decide what a pattern is. They are pure functions of the evidence.
#pragma once

#include "denoise/automatic/evidence.hpp"

namespace gpuimg::vsnr {

constexpr double kLeastScore = 7.5;
// From here on, streaks still count if all else speaks for them.
constexpr double kLeastExamined = 5.5;
// What stripes need that come second.
constexpr double kSureScore = 10;
// Of lines that are rows, whose offset may wander along a scan, or that are wide, as shadows may be.
constexpr double kSurePersistence = 0.85;
constexpr double kLeastLatticeShare = 1.0 / 3;  // of the power, in sharp peaks

enum class Verdict {
  scene,
  lines,
  lines_on_a_lattice,  // then nothing that repeats is removed
  streaks,
  shadows_or_streaks,  // are_shadows tells, of both
  shadows_or_scene
};

// The verdict, if the rules that need no fit of a Gaussian give one. With `is_told`, the caller has said that
// there are stripes.
std::optional<Verdict> judge_without_fit(const Evidence &evidence, bool is_told);
Verdict judge(const Evidence &evidence, bool is_told);

// `dark_share` is the part of the pattern's power that darkens.
bool are_shadows(const Evidence &evidence, double dark_share);

}  // namespace gpuimg::vsnr
