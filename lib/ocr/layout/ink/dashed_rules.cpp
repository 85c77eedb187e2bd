#include "ocr/layout/ink/dashed_rules.hpp"

#include <cmath>

#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

constexpr size_t kLeastDashes = 16;
// In letter heights.
constexpr double kThickestDash = 0.25;
constexpr double kWidestGap = 0.6;
constexpr double kShortestRule = 12;

}  // namespace

std::vector<Rect> find_dashed_rules(const std::vector<Blob> &blobs) {
  std::vector<Rect> dashes;
  for (const Blob &blob : blobs) {
    if (2 * blob.box.width() > 3 * blob.box.height() && !blob.has_strokes() && !blob.is_amid_specks) {
      dashes.push_back(blob.box);
    }
  }
  const double size = dashes.size() < kLeastDashes ? 0 : typical_height(blobs);
  std::erase_if(dashes, [&](const Rect &dash) {
    return dash.height() > kThickestDash * size || dash.width() < kThickestDash * size;
  });
  std::stable_sort(dashes.begin(), dashes.end(),
                   [](const Rect &a, const Rect &b) { return a.left < b.left; });
  const RectGrid grid(dashes, [](const Rect &dash) { return dash; });
  std::vector<bool> is_taken(dashes.size());
  std::vector<Rect> runs;
  for (int first = 0; first < std::ssize(dashes); ++first) {
    std::vector<Rect> rule;
    for (int next = first; next >= 0 && !is_taken[next];) {
      is_taken[next] = true;
      const Rect dash = rule.emplace_back(dashes[next]);
      next = -1;
      grid.for_each(
          {dash.right, dash.top - 1, dash.right + static_cast<int>(kWidestGap * size) + 1, dash.bottom + 1},
          [&](int i) { next = next < 0 ? i : std::min(next, i); });
    }
    if (rule.size() < kLeastDashes || rule.back().right - rule.front().left < kShortestRule * size) {
      continue;
    }
    for (const Rect &dash : rule) {
      for (int y = dash.top; y < dash.bottom; ++y) {
        runs.push_back({dash.left, y, dash.right, y + 1});
      }
    }
  }
  return runs;
}

}  // namespace gpuimg::layout
