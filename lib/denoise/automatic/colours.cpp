#include "denoise/automatic/colours.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr double kBeyondDoubt = 4;   // log odds, either way
constexpr double kOverADissent = 1;  // the mean that overrules a colour which takes the pattern for the scene

bool are_the_same(const Sighting &a, const Sighting &b) {
  constexpr double kMostDegrees = 6;
  constexpr double kLeastShare = 0.6;
  return degrees_between(a.degrees, b.degrees) <= kMostDegrees &&
         std::min(a.score, b.score) >= kLeastShare * std::max(a.score, b.score);
}

// What a rule forbids counts as unlikely, since grain can carry a measure over the rule's limit.
double bounded(double odds) {
  return std::isinf(odds) ? -kBeyondDoubt : std::clamp(odds, -2 * kBeyondDoubt, 2 * kBeyondDoubt);
}

Odds joint_odds(const Sighting &own, std::span<const Outcome> colours) {
  Odds sum;
  int count = 0;
  int in_favour = 0;
  for (const Outcome &colour : colours) {
    const auto same = std::ranges::find_if(colour.sightings,
                                           [&](const Sighting &other) { return are_the_same(own, other); });
    if (same != colour.sightings.end()) {
      sum.of_stripes += bounded(same->odds.of_stripes);
      sum.of_shadows += bounded(same->odds.of_shadows);
      in_favour += same->odds.of_stripes > 0 ? 1 : 0;
      ++count;
    }
  }
  Odds joint = own.odds;
  if (std::abs(joint.of_stripes) < kBeyondDoubt ||
      (std::isinf(joint.of_stripes) && in_favour == kColours - 1)) {
    joint.of_stripes = sum.of_stripes / count - (in_favour < count ? kOverADissent : 0);
  }
  if (std::abs(joint.of_shadows) < kBeyondDoubt) {
    joint.of_shadows = sum.of_shadows / count;
  }
  return joint;
}

}  // namespace

void agree_among_colours(std::span<Outcome> colours) {
  for (Outcome &colour : colours) {
    for (const Sighting &own : colour.sightings) {
      std::erase(colour.treatments, own.shadows);
      std::erase(colour.treatments, own.streaks);
      if (const Odds odds = joint_odds(own, colours); odds.of_stripes > 0) {
        colour.treatments.push_back(odds.of_shadows > 0 ? own.shadows : own.streaks);
      }
    }
  }
}

}  // namespace gpuimg::vsnr
