// Scalar code, compiled for each target only to get its instructions that count bits. A node is a run within
// one word. The branches on the number of runs in a word bound the time.
#include "kernels/cpu/canny/run_labels.hpp"

#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/canny/run_labels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpuimg::cpu::HWY_NAMESPACE {
namespace {

using Forest = RunLabels::Forest;

HWY_INLINE uint64_t run_starts(uint64_t bits) {
  return bits & ~(bits << 1);
}

HWY_INLINE uint32_t count_bits(uint64_t bits) {
  return static_cast<uint32_t>(__builtin_popcountll(bits));
}

HWY_INLINE uint32_t find_root(uint32_t *parents, uint32_t node) {
  while (parents[node] != node) {
    node = parents[node] = parents[parents[node]];
  }
  return node;
}

HWY_INLINE void unite(uint32_t *parents, uint32_t a, uint32_t b) {
  a = find_root(parents, a);
  b = find_root(parents, b);
  if (a != b) {
    parents[std::max(a, b)] = std::min(a, b);
  }
}

// Calls join(node, node above) once wherever a run of row y and one of the row above first touch, straight or
// diagonally. Where a pixel is clear, the count of run starts up to it gives the run that ends just before.
template <class Join>
HWY_INLINE void for_contacts(const Forest &forest, int64_t y, const Join &join) {
  const int64_t pitch = forest.planes.pitch;
  const uint64_t *weak = forest.planes.weak;
  for (int64_t word = y * pitch, end = word + forest.planes.words; word < end; ++word) {
    const uint64_t row = weak[word];
    const uint64_t above = weak[word - pitch];
    const uint64_t row_before = (row << 1) | (weak[word - 1] >> 63);
    const uint64_t above_before = (above << 1) | (weak[word - pitch - 1] >> 63);
    const uint32_t before_row = forest.first_nodes[word] - 1;
    const uint32_t before_above = forest.first_nodes[word - pitch] - 1;
    uint64_t contacts =
        (row | row_before) & (above | above_before) & (row | above) & ~(row_before & above_before);
    for (; contacts != 0; contacts &= contacts - 1) {
      const uint64_t up_to = contacts ^ (contacts - 1);
      join(before_row + count_bits(run_starts(row) & up_to),
           before_above + count_bits(run_starts(above) & up_to));
    }
  }
}

// Numbers the runs of row y from `node` on, and returns the next number. A run is an edge wholly or not at
// all.
HWY_INLINE uint32_t plant_row(const Forest &forest, int64_t y, uint32_t node) {
  constexpr uint32_t kUsualRuns = 16;
  const BitPlanes &planes = forest.planes;
  uint32_t *parents = forest.parents;
  for (int64_t word = y * planes.pitch, end = word + planes.words; word < end; ++word) {
    const uint64_t starts = run_starts(planes.weak[word]);
    const uint32_t runs = count_bits(starts);
    forest.first_nodes[word] = node;
    for (uint32_t k = 0; k < kUsualRuns; ++k) {
      parents[node + k] = node + k;
    }
    for (uint32_t k = kUsualRuns; k < runs; ++k) {
      parents[node + k] = node + k;
    }
    for (uint64_t edges = starts & planes.edge[word]; edges != 0; edges &= edges - 1) {
      parents[node + count_bits(starts & (edges ^ (edges - 1))) - 1] = 0;
    }
    if ((starts & (planes.weak[word - 1] >> 63)) != 0) {
      unite(parents, node, node - 1);
    }
    node += runs;
  }
  return node;
}

uint32_t first_node_of_row(const Forest &forest, int64_t y) {
  return static_cast<uint32_t>(1 + y * forest.planes.words * (BitPlanes::kWordBits / 2));
}

}  // namespace

// Node 0 is its own parent from the start, and is never written, so bands do not disturb each other.
void join_in_band(const Forest &forest, Band band) {
  uint32_t *parents = forest.parents;
  uint32_t node = plant_row(forest, band.begin, first_node_of_row(forest, band.begin));
  for (int64_t y = band.begin + 1; y < band.end; ++y) {
    node = plant_row(forest, y, node);
    for_contacts(forest, y, [&](uint32_t own, uint32_t above) HWY_ATTR {
      if (parents[own] == own) {
        parents[own] = parents[parents[above]];
      } else {
        unite(parents, own, above);
      }
    });
  }
}

// Only the bands' own roots get parents in other bands, and these end up pointing straight at their roots.
void join_across_seams(const Forest &forest, int64_t bands, const std::function<Band(int64_t)> &band) {
  uint32_t *parents = forest.parents;
  std::vector<uint32_t> roots;
  for (int64_t i = 1; i < bands; ++i) {
    for_contacts(forest, band(i).begin, [&](uint32_t own, uint32_t above) HWY_ATTR {
      roots.push_back(find_root(parents, own));
      roots.push_back(find_root(parents, above));
    });
  }
  for (size_t i = 0; i < roots.size(); i += 2) {
    unite(parents, roots[i], roots[i + 1]);
  }
  for (const uint32_t root : roots) {
    parents[root] = find_root(parents, root);
  }
}

// Nodes come in rising order, so a parent in this band already points at its root. Roots, which other
// bands read, are not written.
void settle(const Forest &forest, Band band) {
  const BitPlanes &planes = forest.planes;
  uint32_t *parents = forest.parents;
  for (int64_t y = band.begin; y < band.end; ++y) {
    for (int64_t word = y * planes.pitch, end = word + planes.words; word < end; ++word) {
      const uint64_t weak = planes.weak[word];
      uint32_t node = forest.first_nodes[word];
      uint64_t seeds = 0;
      for (uint64_t starts = run_starts(weak); starts != 0; starts &= starts - 1, ++node) {
        const uint32_t root = parents[parents[node]];
        if (root != parents[node]) {
          parents[node] = root;
        }
        seeds |= root == 0 ? starts & (0 - starts) : 0;
      }
      planes.edge[word] = weak & ~(weak + seeds);
    }
  }
}

}  // namespace gpuimg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpuimg::cpu {

HWY_EXPORT(join_in_band);
HWY_EXPORT(join_across_seams);
HWY_EXPORT(settle);

bool RunLabels::can_label(const BitPlanes &planes, int64_t height) {
  return height * planes.words * (BitPlanes::kWordBits / 2) < INT32_MAX;
}

RunLabels::RunLabels(const BitPlanes &planes, int64_t height, Buffer &scratch) : forest_{planes} {
  const int64_t words = height * planes.pitch;
  forest_.first_nodes =
      scratch.reserve<uint32_t>(words + 1 + height * planes.words * (BitPlanes::kWordBits / 2));
  forest_.parents = forest_.first_nodes + words;
  forest_.parents[0] = 0;
}

void RunLabels::join_in_band(Band band) const {
  HWY_DYNAMIC_DISPATCH(join_in_band)(forest_, band);
}

void RunLabels::join_across_seams(int64_t bands, const std::function<Band(int64_t)> &band) const {
  HWY_DYNAMIC_DISPATCH(join_across_seams)(forest_, bands, band);
}

void RunLabels::settle(Band band) const {
  HWY_DYNAMIC_DISPATCH(settle)(forest_, band);
}

}  // namespace gpuimg::cpu
#endif
