// The rules that decide what a ridge stands for.
#pragma once

#include "denoise/automatic/pattern.hpp"

namespace gpuimg::vsnr {

constexpr double kLeastScore =
    7.5;  // of lines. Shadows and streaks may score less if all else speaks for them.

// What a pattern needs to be taken for stripes.
struct Proof {
  double score = 0;
  double log_odds = 0;
  bool is_given = false;  // the caller has said that there are stripes
};
constexpr Proof kGiven{.is_given = true};
constexpr Proof kLikely{5, 0};
constexpr Proof kSure{10, 2};  // where a mistake costs more than a find gains

enum class Verdict {
  scene,
  lines,
  lines_on_a_lattice,  // then nothing that repeats is removed
  shadows,
  streaks
};

// As logarithms, and over what the proof asks for. They are -infinity where a rule forbids the choice.
struct Odds {
  double of_stripes = 0;  // shadows or streaks, against the scene
  double of_shadows = 0;  // against streaks
};
Odds odds_of(const Ridge &ridge, const Pattern &pattern, const Proof &proof);

// These need no measure of their pattern.
bool are_plain_lines(const Ridge &ridge);

Verdict judge(const Ridge &ridge, const Pattern &pattern, const Proof &proof);

}  // namespace gpuimg::vsnr
