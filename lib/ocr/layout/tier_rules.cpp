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
constexpr double kShortestPiece = 1.5;  // that is no stroke of a character
constexpr double kThickestRule = 0.3;
constexpr double kLeastRoom = 0.35;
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

// The white between the characters on the two sides of a rule; 0 if one lies across it.
double room_for(const Rect &rule, const std::vector<Blob> &blobs, const RectGrid &grid, double size) {
  double left = size;
  double right = size;
  grid.for_each(rule.grown(kLeastRoom * size, 0), [&](int i) {
    if (const Rect &box = blobs[i].box; !is_thin(box, size)) {
      left = box.left <= rule.left ? std::clamp<double>(rule.left - box.right, 0, left) : left;
      right = box.right >= rule.right ? std::clamp<double>(box.left - rule.right, 0, right) : right;
    }
  });
  return left + right;
}

}  // namespace

std::vector<Rect> take_tier_rules(const Bitmap &ink, const std::vector<Rect> &erased,
                                  std::vector<Blob> &blobs) {
  const double size = typical_height(blobs, kWholeCharacters);
  const auto step = static_cast<int>(size);
  const RectGrid grid(blobs, [](const Blob &blob) { return blob.box; });
  std::vector<Rect> lengths;
  std::vector<bool> is_taken(blobs.size());
  // Until it meets a column, whose characters lie across it or leave no room for it. Then it ends where its
  // last piece was seen: characters are set on a grid, so their gaps may lie in line with a picture's frame.
  const auto follow = [&](const Rect &rule, double lean, int direction) {
    std::vector<Rect> ahead;
    std::vector<int> pieces;
    const auto take = [&] {
      lengths.insert(lengths.end(), ahead.begin(), ahead.end());
      for (const int piece : pieces) {
        is_taken[piece] = true;
      }
      ahead.clear();
      pieces.clear();
    };
    for (int way = 0; way < rule.height() / 2.0 + kLongestBreak * size; way += step) {
      const auto x = static_cast<int>(rule.centre_x() + lean * direction * way);
      const auto y = static_cast<int>(rule.centre_y()) + direction * way - (direction < 0 ? step : 0);
      const Rect length{x, y, x + 1, y + step};
      const bool is_own = 2 * way < rule.height();
      if (!is_own && room_for(length, blobs, grid, size) < kLeastRoom * size) {
        return;
      }
      bool has_piece = is_own;
      grid.for_each(length.grown(kThickestRule * size / 2, 0), [&](int i) {
        if (const Rect &box = blobs[i].box; is_thin(box, size) && box.height() >= box.width()) {
          pieces.push_back(i);
          has_piece = has_piece || box.height() >= kShortestPiece * size;
        }
      });
      ahead.push_back(length);
      if (has_piece) {
        take();
      }
    }
    take();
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
