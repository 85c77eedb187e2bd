#include "ocr/layout/ink/zones.hpp"

#include <numeric>

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/wide_vectors.hpp"

namespace gpuimg::layout {
namespace {

// Dense small print has a run in about 15 pixels, and noise one in 4.
constexpr int64_t kLeastPixelsARun = 12;
constexpr int64_t kRunsOfASmallPage = 1 << 18;

WIDE_VECTORS int64_t count_runs(const Bitmap &page) {
  int64_t runs = 0;
  for (const uint64_t word : page.words) {
    runs += word == 0 ? 0 : std::popcount(word & ~(word << 1));
  }
  return runs;
}

int root(std::vector<int> &parents, int run) {
  while (parents[run] != run) {
    parents[run] = parents[parents[run]];
    run = parents[run];
  }
  return run;
}

// For each run, an earlier one of its zone, or itself if it is the first.
std::vector<int> join_runs(const std::vector<Run> &runs) {
  std::vector<int> parents(runs.size());
  std::iota(parents.begin(), parents.end(), 0);
  for (int i = 0, above = 0; i < std::ssize(runs); ++i) {
    const Run &run = runs[i];
    while (runs[above].y < run.y - 1 || (runs[above].y < run.y && runs[above].right <= run.left)) {
      ++above;
    }
    for (int j = above; runs[j].y < run.y && runs[j].left < run.right; ++j) {
      const auto [first, second] = std::minmax({root(parents, i), root(parents, j)});
      parents[second] = first;
    }
  }
  return parents;
}

}  // namespace

Zones::Zones(const Bitmap &page) {
  const int64_t count = count_runs(page);
  if (count >
      std::clamp<int64_t>(page.width * page.height / kLeastPixelsARun, kRunsOfASmallPage, INT32_MAX)) {
    return;
  }
  std::vector<Run> runs;
  runs.reserve(count);
  for_each_run(page, [&](int y, int left, int right) { runs.push_back({y, left, right}); });
  std::vector<int> labels = join_runs(runs);
  std::vector<size_t> ends;
  for (int i = 0; i < std::ssize(runs); ++i) {
    const Rect box{runs[i].left, runs[i].y, runs[i].right, runs[i].y + 1};
    if (labels[i] == i) {
      labels[i] = static_cast<int>(zones_.size());
      zones_.push_back({box});
      ends.push_back(0);
    } else {
      labels[i] = labels[labels[i]];
    }
    zones_[labels[i]].box.include(box);
    zones_[labels[i]].pixels += box.width();
    ++ends[labels[i]];
  }
  runs_.resize(runs.size());
  for (size_t zone = 0, first = 0; zone < zones_.size(); ++zone) {
    zones_[zone].runs = std::span(runs_).subspan(first, ends[zone]);
    ends[zone] = first;
    first += zones_[zone].runs.size();
  }
  for (size_t i = 0; i < runs.size(); ++i) {
    runs_[ends[labels[i]]++] = runs[i];
  }
}

}  // namespace gpuimg::layout
