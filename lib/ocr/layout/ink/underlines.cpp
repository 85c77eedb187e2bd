#include "ocr/layout/ink/underlines.hpp"

#include <cmath>

#include "ocr/layout/bit_rows.hpp"

namespace gpuimg::layout {
namespace {

// In letter heights.
constexpr double kShortestRule = 5;
constexpr double kShortestRun = 2.5;  // a skewed rule is a staircase of runs
constexpr double kThickestRule = 0.3;
constexpr double kLineWithRule = 3;

// Whether the black at (x, y) is at most `thickness` high.
bool is_thin(const Bitmap &page, const Rect &box, int x, int y, int thickness) {
  int top = y;
  int bottom = y + 1;
  while (top > box.top && bottom - top <= thickness && page.is_black(x, top - 1)) {
    --top;
  }
  while (bottom < box.bottom && bottom - top <= thickness && page.is_black(x, bottom)) {
    ++bottom;
  }
  return bottom - top <= thickness;
}

std::vector<Rect> thin_runs(const Bitmap &page, const Rect &box, double size) {
  const int thickness = 1 + static_cast<int>(kThickestRule * size);
  const Bitmap part = cut_out(page, box);
  const int origin = box.left / 64 * 64;
  std::vector<int> edges(part.width + 1);
  std::vector<Rect> runs;
  for (int y = box.top; y < box.bottom; ++y) {
    for (int i = find_runs(part, y - box.top, edges.data()) - 2; i >= 0; i -= 2) {
      const bool is_long = edges[i + 1] - edges[i] >= kShortestRun * size;
      for (int x = origin + edges[i]; is_long && x < origin + edges[i + 1]; ++x) {
        if (!is_thin(page, box, x, y, thickness)) {
          continue;
        }
        if (runs.empty() || runs.back().top != y || runs.back().right != x) {
          runs.push_back({x, y, x, y + 1});
        }
        ++runs.back().right;
      }
    }
  }
  return runs;
}

// Small or bold print touches its underline all along. That shows as a few rows of unbroken black at the
// foot, under a row with much white.
void add_rule_under_blur(const Bitmap &page, const Rect &box, double size, std::vector<Rect> &underlines) {
  constexpr double kShortestUnbroken = 6;  // letter heights
  constexpr double kMostBlackAbove = 0.7;
  const int thickness = 1 + static_cast<int>(kThickestRule * size);
  std::vector<Rect> runs;
  for_each_run(cut_out(page, box), [&](int y, int left, int right) {
    if (right - left >= kShortestUnbroken * size) {
      runs.push_back(Rect{left, y, right, y + 1}.moved(box.left / 64 * 64, box.top));
    }
  });
  if (runs.empty() || runs.front().top - box.top < size / 2 ||
      runs.back().top - runs.front().top > thickness) {
    return;
  }
  const Rect above = runs.front().moved(0, -2);
  if (count_black(page, above) <= kMostBlackAbove * above.width()) {
    underlines.insert(underlines.end(), runs.begin(), runs.end());
  }
}

}  // namespace

std::vector<Rect> find_underlines(const Bitmap &page, const std::vector<Blob> &blobs, double size,
                                  double slope) {
  std::vector<Rect> underlines;
  for (const Blob &blob : blobs) {
    const double height = blob.box.height() - std::abs(slope) * blob.box.width();
    if (blob.box.width() < kShortestRule * size || height < size / 2 || height > kLineWithRule * size) {
      continue;
    }
    const std::vector<Rect> runs = thin_runs(page, blob.box, size);
    int64_t pixels = 0;
    for (const Rect &run : runs) {
      pixels += run.width();
    }
    // Serifs that run together are a far smaller share of their word.
    if (pixels >= blob.box.width() / 2 && 6 * pixels >= blob.pixels) {
      underlines.insert(underlines.end(), runs.begin(), runs.end());
    } else {
      add_rule_under_blur(page, blob.box, size, underlines);
    }
  }
  return underlines;
}

}  // namespace gpuimg::layout
