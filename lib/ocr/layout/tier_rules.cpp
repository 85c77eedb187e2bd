#include "ocr/layout/tier_rules.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

constexpr double kWholeCharacters = 0.9;  // a quantile of the blobs' heights
// In heights of a character.
constexpr double kShortestRule = 2.5;
constexpr double kThickestRule = 0.3;
constexpr double kLongestBreak = 12;

constexpr double kSteepestLean = 0.05;

bool is_thin(const Rect &box, double size) {
  return box.width() <= kThickestRule * size + kSteepestLean * box.height();
}

// In pixels to the right for each one down.
double lean_of(const Bitmap &ink, const Rect &box) {
  const auto count = [&](int left, int top) {
    return count_black(ink, {left, top, left + box.width() / 2, top + box.height() / 2});
  };
  const double falling = count(box.left, box.top);
  const double rising = count(box.right - box.width() / 2, box.top);
  return (falling - rising) / std::max(falling + rising, 1.0) * box.width() / box.height();
}

}  // namespace

std::vector<Rect> take_tier_rules(const Bitmap &ink, const std::vector<Rect> &erased,
                                  std::vector<Blob> &blobs) {
  const double size = typical_height(blobs, kWholeCharacters);
  const auto step = static_cast<int>(size);
  const RectGrid grid(blobs, [](const Blob &blob) { return blob.box; });
  std::vector<Rect> lengths;
  std::vector<bool> is_taken(blobs.size());
  // Until a character lies across it.
  const auto follow = [&](const Rect &rule, double lean, int direction) {
    for (int way = 0; way < rule.height() / 2.0 + kLongestBreak * size; way += step) {
      const auto x = static_cast<int>(rule.centre_x() + lean * direction * way);
      const auto y = static_cast<int>(rule.centre_y()) + direction * way - (direction < 0 ? step : 0);
      const Rect length{x, y, x + 1, y + step};
      bool is_crossed = false;
      grid.for_each(length.grown(kThickestRule * size / 2, 0), [&](int i) {
        const Rect &box = blobs[i].box;
        is_taken[i] = is_taken[i] || (is_thin(box, size) && box.height() >= box.width());
        is_crossed = is_crossed || (!is_thin(box, size) && box.meets(length));
      });
      if (is_crossed && 2 * way >= rule.height()) {
        return;
      }
      lengths.push_back(length);
    }
  };
  const auto add = [&](const Rect &rule, bool has_ink) {
    if (step > 0 && rule.height() >= kShortestRule * size && is_thin(rule, size)) {
      const double lean = has_ink ? lean_of(ink, rule) : 0;
      follow(rule, lean, -1);
      follow(rule, lean, 1);
    }
  };
  for (const Blob &blob : blobs) {
    add(blob.box, true);
  }
  for (const Rect &rule : erased) {
    add(rule, false);
  }
  std::erase_if(blobs, [&](const Blob &blob) -> bool { return is_taken[&blob - blobs.data()]; });
  return lengths;
}

}  // namespace gpuimg::layout
