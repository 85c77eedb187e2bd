#include "denoise/automatic/colours.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr double kBeyondDoubt = 4;  // log odds, either way

bool are_the_same(const Verdict &a, const Verdict &b) {
  constexpr double kMostDegrees = 6;
  constexpr double kLeastShare = 0.6;
  return degrees_between(a.streaks.degrees, b.streaks.degrees) <= kMostDegrees &&
         std::min(a.score, b.score) >= kLeastShare * std::max(a.score, b.score);
}

// The mean of the colours that show the same pattern. `dissent` is taken off if one of them is against.
double joint(const Verdict &own, std::span<const Outcome> colours, double Verdict::*odds, double dissent) {
  const std::vector<double> all = numbers_of(kColours, [&](int64_t i) {
    const auto same = std::ranges::find_if(colours[i].verdicts,
                                           [&](const Verdict &other) { return are_the_same(own, other); });
    return same != colours[i].verdicts.end() ? std::clamp(*same.*odds, -2 * kBeyondDoubt, 2 * kBeyondDoubt)
                                             : NAN;
  });
  return std::abs(own.*odds) < kBeyondDoubt ? mean(all) - (std::ranges::min(all) > 0 ? 0 : dissent)
                                            : own.*odds;
}

}  // namespace

void agree_among_colours(std::span<Outcome> colours) {
  const bool are_lines_drawn = std::ranges::any_of(
      colours, [](const Outcome &colour) { return colour.has_drawn_lines && colour.mended_lines == 0; });
  for (Outcome &colour : colours) {
    if (are_lines_drawn) {
      std::erase(colour.treatments, Treatment{Kind::mend});
      colour.mended_lines = 0;
    }
    for (const Verdict &own : colour.verdicts) {
      std::erase(colour.treatments, own.treatment());
      if (joint(own, colours, &Verdict::of_stripes, 1) > 0) {
        colour.treatments.push_back(joint(own, colours, &Verdict::of_shadows, 0) > 0 ? own.shadows
                                                                                     : own.streaks);
      }
    }
  }
}

}  // namespace gpuimg::vsnr
