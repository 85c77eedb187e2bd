#include "ocr/layout/ink/dashed_rules.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

constexpr size_t kLeastDashes = 10;
constexpr size_t kMostDashes = 20'000;  // more are a screen or noise
// In letter heights.
constexpr double kThickestDash = 0.3;
constexpr double kShortestDash = 0.25;  // less is a dot
constexpr double kWidestGap = 0.9;
constexpr double kShortestRule = 10;
constexpr double kFromLeaderToText = 2;

constexpr double kLeastInked = 0.3;  // of a rule's length

// Dots that lead from one letter to another are left for their line, which is parted there.
bool is_leader(const std::vector<Rect> &rule, const RectGrid &letters, double size) {
  const auto dots = std::count_if(rule.begin(), rule.end(), [&](const Rect &dash) {
    return dash.width() < kShortestDash * size || 2 * dash.width() <= 3 * dash.height();
  });
  const auto meets_letter = [&](const Rect &end) {
    return letters.meets(end.grown(kFromLeaderToText * size, 0));
  };
  return 2 * dots > std::ssize(rule) && (meets_letter(rule.front()) || meets_letter(rule.back()));
}

bool is_rule(const std::vector<Rect> &dashes, double size) {
  const int length = dashes.back().right - dashes.front().left;
  int inked = 0;
  for (const Rect &dash : dashes) {
    inked += dash.width();
  }
  return dashes.size() >= kLeastDashes && length >= kShortestRule * size && inked >= kLeastInked * length;
}

}  // namespace

std::vector<Rect> find_dashed_rules(const std::vector<Blob> &blobs, double size) {
  std::vector<Rect> dashes;
  for (const Blob &blob : blobs) {
    if (blob.box.height() <= kThickestDash * size && !blob.has_strokes() && !blob.is_amid_specks) {
      dashes.push_back(blob.box);
    }
  }
  if (dashes.size() < kLeastDashes || dashes.size() > kMostDashes) {
    return {};
  }
  std::stable_sort(dashes.begin(), dashes.end(),
                   [](const Rect &a, const Rect &b) { return a.left < b.left; });
  const RectGrid grid(dashes, [](const Rect &dash) { return dash; });
  std::optional<RectGrid> letters;
  std::vector<bool> is_taken(dashes.size());
  std::vector<Rect> runs;
  std::vector<Rect> rule;
  for (int first = 0; first < std::ssize(dashes); ++first) {
    rule.clear();
    for (int next = first; next >= 0 && !is_taken[next];) {
      is_taken[next] = true;
      const Rect dash = rule.emplace_back(dashes[next]);
      const int from = std::exchange(next, -1);
      grid.for_each(
          {dash.right, dash.top - 1, dash.right + static_cast<int>(kWidestGap * size) + 1, dash.bottom + 1},
          [&](int i) { next = i > from && (next < 0 || i < next) ? i : next; });
    }
    if (rule.empty() || !is_rule(rule, size)) {
      continue;
    }
    if (!letters) {
      letters.emplace(blobs, [&](const Blob &blob) {
        return 2 * blob.box.height() >= size && blob.box.height() <= 3 * size ? blob.box : Rect();
      });
    }
    for (const Rect &dash : is_leader(rule, *letters, size) ? std::span<Rect>() : rule) {
      for (int y = dash.top; y < dash.bottom; ++y) {
        runs.push_back({dash.left, y, dash.right, y + 1});
      }
    }
  }
  return runs;
}

}  // namespace gpuimg::layout
