// Hysteresis on bit planes. A few vector sweeps down and up a band, each filling whole runs of a word at
// once, settle most edges at a cost that does not depend on the image. A flood fill over words then follows
// what still grows. It is serial along an edge, so it has a budget, beyond which run_labels.cpp takes over.
#include "kernels/cpu/canny/hysteresis.hpp"

#include <array>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/canny/hysteresis.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpuimg::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<uint64_t, BitPlanes::kVectorWords>;
using Bits = hn::Vec<Words>;

// Most runs are short, so only the last sweep fills them wholly.
constexpr int kQuickReach = 3;
constexpr int kWholeWord = BitPlanes::kWordBits - 1;
constexpr int kSweepPairs = 2;

// Spreads `seeds` towards bit 0 through `runs`, doubling the distance each step.
template <int kReach, int kDistance = 1>
HWY_INLINE Bits fill_down(Bits seeds, Bits runs) {
  seeds = hn::Or(seeds, hn::And(hn::ShiftRight<kDistance>(seeds), runs));
  if constexpr (2 * kDistance <= kReach) {
    return fill_down<kReach, 2 * kDistance>(seeds, hn::And(runs, hn::ShiftRight<kDistance>(runs)));
  } else {
    return seeds;
  }
}

// Spreads seeds through their runs of `weak`, towards bit 0 by at most kReach. Adding a seed carries it to
// the top of its run.
template <int kReach>
HWY_INLINE Bits fill_runs(Bits seeds, Bits weak) {
  return hn::Or(fill_down<kReach>(seeds, weak), hn::AndNot(hn::Add(seeds, weak), weak));
}

// Grows row y from itself and from the row `from`. With `grown`, notes the words that changed.
template <int kReach>
HWY_INLINE void sweep_row(const BitPlanes &planes, int64_t y, int64_t from, uint64_t *HWY_RESTRICT next,
                          std::vector<int64_t> *grown) {
  const Words d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const int64_t words = planes.words;
  const uint64_t *weak = planes.weak + y * planes.pitch;
  const uint64_t *other = planes.edge + from * planes.pitch;
  uint64_t *edge = planes.edge + y * planes.pitch;
  // Through `next`, because loading a word beside one just stored would stall on the store.
  for (int64_t i = 0; i < words; i += lanes) {
    const auto both = [&](int64_t at)
                          HWY_ATTR { return hn::Or(hn::LoadU(d, edge + at), hn::LoadU(d, other + at)); };
    const Bits centre = both(i);
    const Bits inside = hn::Or3(centre, hn::ShiftLeft<1>(centre), hn::ShiftRight<1>(centre));
    const Bits touched = hn::Or3(inside, hn::ShiftRight<63>(both(i - 1)), hn::ShiftLeft<63>(both(i + 1)));
    const Bits candidates = hn::LoadU(d, weak + i);
    hn::StoreU(fill_runs<kReach>(hn::And(touched, candidates), candidates), d, next + i);
  }
  for (int64_t i = 0; grown != nullptr && i < words; i += lanes) {
    uint64_t changed = 0;
    hn::StoreMaskBits(d, hn::Ne(hn::LoadU(d, next + i), hn::LoadU(d, edge + i)),
                      reinterpret_cast<uint8_t *>(&changed));
    for (; changed != 0; changed &= changed - 1) {
      grown->push_back(y * planes.pitch + i + __builtin_ctzll(changed));
    }
  }
  for (int64_t i = 0; i < words; i += lanes) {
    hn::StoreU(hn::LoadU(d, next + i), d, edge + i);
  }
}

HWY_INLINE uint64_t fill_runs(uint64_t seeds, uint64_t weak) {
  uint64_t filled = seeds | (weak & ~(seeds + weak));
  for (int distance = 1; distance < BitPlanes::kWordBits; distance *= 2) {
    filled |= (filled >> distance) & weak;
    weak &= weak >> distance;
  }
  return filled;
}

// Spreads each word of `grown` into its eight neighbours within the band, at a unit of `budget` each.
// Returns whether that emptied `grown`.
bool flood(const BitPlanes &planes, Band band, std::vector<int64_t> &grown, int64_t &budget) {
  const uint64_t *weak = planes.weak;
  uint64_t *edge = planes.edge;
  const int64_t pitch = planes.pitch;
  const int64_t first = band.begin * pitch - 1;
  const int64_t end = band.end * pitch - 1;
  const auto spread = [&](int64_t word, uint64_t touched) HWY_ATTR {
    if (word < first || word >= end) {
      return;
    }
    if (const uint64_t seeds = touched & weak[word] & ~edge[word]; seeds != 0) {
      edge[word] |= fill_runs(seeds, weak[word]);
      grown.push_back(word);
    }
  };
  for (; !grown.empty() && budget > 0; --budget) {
    const int64_t word = grown.back();
    grown.pop_back();
    const uint64_t bits = edge[word];
    const uint64_t widened = bits | (bits << 1) | (bits >> 1);
    spread(word - pitch, widened);
    spread(word + pitch, widened);
    for (const int64_t row : {word - pitch, word, word + pitch}) {
      spread(row - 1, bits << 63);
      spread(row + 1, bits >> 63);
    }
  }
  return grown.empty();
}

}  // namespace

bool grow_in_strip(const BitPlanes &planes, int64_t top, Band strip, int64_t &budget,
                   HysteresisScratch &scratch) {
  auto *next = scratch.row.reserve<uint64_t>(planes.pitch);
  scratch.grown.clear();
  for (int pair = 1; pair <= kSweepPairs; ++pair) {
    for (int64_t y = strip.begin; y < strip.end; ++y) {
      sweep_row<kQuickReach>(planes, y, std::max(y - 1, top), next, nullptr);
    }
    for (int64_t y = strip.end - 2; pair < kSweepPairs && y >= strip.begin; --y) {
      sweep_row<kQuickReach>(planes, y, y + 1, next, nullptr);
    }
  }
  // After a sweep each way, only what the last one added can reach further.
  for (int64_t y = strip.end - 1; y >= std::max(strip.begin - 1, top); --y) {
    sweep_row<kWholeWord>(planes, y, std::min(y + 1, strip.end - 1), next, &scratch.grown);
  }
  return flood(planes, {top, strip.end}, scratch.grown, budget);
}

bool grow_across_seam(const BitPlanes &planes, int64_t seam, int64_t height, int64_t &budget,
                      HysteresisScratch &scratch) {
  auto *next = scratch.row.reserve<uint64_t>(planes.pitch);
  scratch.grown.clear();
  sweep_row<kWholeWord>(planes, seam, seam - 1, next, &scratch.grown);
  sweep_row<kWholeWord>(planes, seam - 1, seam, next, &scratch.grown);
  return flood(planes, {0, height}, scratch.grown, budget);
}

}  // namespace gpuimg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpuimg::cpu {

HWY_EXPORT(grow_in_strip);
HWY_EXPORT(grow_across_seam);

bool grow_in_strip(const BitPlanes &planes, int64_t top, Band strip, int64_t &budget,
                   HysteresisScratch &scratch) {
  return HWY_DYNAMIC_DISPATCH(grow_in_strip)(planes, top, strip, budget, scratch);
}

bool grow_across_seam(const BitPlanes &planes, int64_t seam, int64_t height, int64_t &budget,
                      HysteresisScratch &scratch) {
  return HWY_DYNAMIC_DISPATCH(grow_across_seam)(planes, seam, height, budget, scratch);
}

}  // namespace gpuimg::cpu
#endif
