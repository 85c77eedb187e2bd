#include "ocr/layout/ink/grids.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/ink/zones.hpp"
#include "ocr/layout/morphology.hpp"
#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

// In letter heights.
constexpr double kNarrowestGrid = 4;
constexpr double kLowestBox = 1.5;
constexpr double kShortestLevelRun = 2.5;  // a skewed rule is a staircase of runs
constexpr double kShortestUprightRun = 2.2;
constexpr double kThickestRule = 0.4;
constexpr double kTallestComb = 5;
constexpr double kShortestStreak = 12;

constexpr double kMostFill = 0.4;           // of a grid's box
constexpr double kLeastShareInRules = 0.5;  // of its pixels; a drawing has less
constexpr double kWidestCombCell = 1.4;     // in the comb's heights
constexpr int kLeastCombCells = 3;
constexpr double kSideOfABox = 0.8;  // the share of a small box's width or height that its sides run for
constexpr double kMostWork = 3;  // page areas; nested frames would otherwise cost the square of their number

struct Rules {
  Bitmap level;
  Bitmap upright;
};

class GridFinder {
 public:
  GridFinder(const Bitmap &page, const std::vector<Blob> &blobs)
      : page_(page), blobs_(blobs), size_(typical_height(blobs)) {
    grids_.thickness = 2 + static_cast<int>(kThickestRule * size_);
  }

  Grids run() && {
    double work = kMostWork * bounds_of(page_).area();
    std::vector<const Blob *> boxes;
    for (const Blob &blob : blobs_) {
      if (size_ == 0 || blob.box.height() < kLowestBox * size_ || blob.fill() > kMostFill) {
        continue;
      }
      if (is_small_box(blob)) {
        boxes.push_back(&blob);
      } else if (blob.box.width() >= kNarrowestGrid * size_ && blob.box.area() <= work) {
        work -= blob.box.area();
        take_grid(blob);
      } else if (blob.box.height() >= kShortestStreak * size_ && 2 * blob.box.width() >= size_ &&
                 blob.box.area() <= work) {
        work -= blob.box.area();
        take_streak(blob);
      }
    }
    take_rows_of_boxes(boxes);
    return std::move(grids_);
  }

 private:
  [[nodiscard]] Rect area_of(const Blob &blob) const { return blob.box.grown(1, 1).within(bounds_of(page_)); }

  [[nodiscard]] Rules thin_rules(const Bitmap &part, const Rect &box) const {
    const auto least = [](double usual, int side) {
      return static_cast<int>(std::min(usual, kSideOfABox * side));
    };
    Bitmap level = long_runs(part, least(kShortestLevelRun * size_, box.width()));
    Bitmap upright = tall_runs(part, least(kShortestUprightRun * size_, box.height()));
    const Bitmap solid = tall_runs(level, grids_.thickness + 1);
    const Bitmap wide = long_runs(upright, grids_.thickness + 1);
    return {without(std::move(level), solid), without(std::move(upright), wide)};
  }

  // Keeps only what is connected to something as long as a rule, and so no stem of a large letter.
  void drop_loose(Rules &rules, const Rect &box) const {
    const Zones zones(united(rules.level, rules.upright));
    Bitmap loose = Bitmap::white(rules.level.width, rules.level.height);
    for (const Zone &zone : zones.all()) {
      if (zone.box.width() < std::min<double>(kNarrowestGrid * size_, kSideOfABox * box.width()) &&
          zone.box.height() < 2 * kNarrowestGrid * size_) {
        for (const Run &run : zone.runs) {
          set_black(loose, run.y, run.left, run.right);
        }
      }
    }
    rules = {without(std::move(rules.level), loose), without(std::move(rules.upright), loose)};
  }

  // With their ragged edges.
  void add_runs(const Bitmap &part, const Rules &rules, const Rect &area) {
    const Bitmap upright = thickened(rules.upright, 1, 1);
    const Bitmap letters = without(without(part, upright), thickened(rules.level, 0, 1));
    const Bitmap strokes = thickened(letters, 0, 1);
    const Bitmap level = without(thickened(rules.level, 1, 1), without(strokes, rules.level));
    for_each_run(united(level, upright), [&](int y, int left, int right) {
      grids_.runs.push_back(Rect{left, y, right, y + 1}.moved(area.left / 64 * 64, area.top));
    });
  }

  void take_grid(const Blob &blob) {
    const Rect area = area_of(blob);
    const Bitmap part = cut_out(page_, area);
    Rules rules = thin_rules(part, blob.box);
    drop_loose(rules, blob.box);
    const double upright = count_black(rules.upright, bounds_of(part));
    if (upright == 0 || upright + count_black(rules.level, bounds_of(part)) <
                            kLeastShareInRules * static_cast<double>(blob.pixels)) {
      return;
    }
    add_runs(part, rules, area);
    for (const Blob &rule : find_blobs(rules.upright)) {
      grids_.uprights.push_back(rule.box.moved(area.left / 64 * 64, area.top));
    }
    std::vector<int> edges(part.width + 1);
    const int cells = find_runs(rules.upright, area.height() / 2, edges.data()) / 2 - 1;
    if (area.height() <= kTallestComb * size_ && cells >= kLeastCombCells &&
        area.width() <= kWidestCombCell * area.height() * cells) {
      grids_.combs.push_back(area);
    }
  }

  // Dirt on a scanner's glass draws a line down the page, through the letters. It is erased where no stroke
  // joins it. A rule between columns, which few letters touch, stays.
  void take_streak(const Blob &blob) {
    constexpr int kLeastLetters = 5;
    const Bitmap part = cut_out(page_, blob.box);
    const Bitmap upright = tall_runs(part, static_cast<int>(kShortestStreak * size_ / 2));
    const auto width =
        static_cast<int>(std::lround(count_black(upright, bounds_of(part)) / blob.box.height()));
    const std::vector<Blob> rest = find_blobs(without(part, thickened(upright, 1, 0)));
    if (width == 0 || width > grids_.thickness ||
        std::count_if(rest.begin(), rest.end(), [&](const Blob &piece) {
          return 2 * piece.box.height() >= size_ && piece.box.width() > width;
        }) < kLeastLetters) {
      return;
    }
    for_each_run(part, [&](int y, int left, int right) {
      if (const Rect run{left, y, right, y + 1}; run.width() <= width && count_black(upright, run) > 0) {
        grids_.runs.push_back(run.moved(blob.box.left / 64 * 64, blob.box.top));
      }
    });
  }

  // A bare outline: two thin runs in nearly every row, and black along the top and the bottom.
  [[nodiscard]] bool is_small_box(const Blob &blob) const {
    const Rect &box = blob.box;
    const auto is_side = [&](const Rect &side) {
      return count_black(page_, side) >= kSideOfABox * std::max(side.width(), side.height());
    };
    const auto ring = static_cast<int>(blob.pixels / (int64_t{2} * (box.width() + box.height()))) + 1;
    return box.height() <= kTallestComb * size_ && box.width() <= kWidestCombCell * box.height() &&
           2 * box.width() >= box.height() && blob.runs <= 2 * int64_t{box.height()} &&
           count_black(page_, box) - count_black(page_, box.grown(-ring, -ring)) >=
               static_cast<double>(blob.pixels) &&
           is_side({box.left, box.top, box.right, box.top + 2}) &&
           is_side({box.left, box.bottom - 2, box.right, box.bottom});
  }

  void take_rows_of_boxes(std::vector<const Blob *> &boxes) {
    std::stable_sort(boxes.begin(), boxes.end(),
                     [](const Blob *a, const Blob *b) { return a->box.left < b->box.left; });
    const RectGrid grid(boxes, [](const Blob *blob) { return blob->box; });
    std::vector<bool> is_taken(boxes.size());
    for (int first = 0; first < std::ssize(boxes); ++first) {
      std::vector<const Blob *> row;
      Rect comb = boxes[first]->box;
      for (int next = first; next >= 0 && !is_taken[next];) {
        is_taken[next] = true;
        const Rect &box = row.emplace_back(boxes[std::exchange(next, -1)])->box;
        comb.include(box);
        const auto y = static_cast<int>(box.centre_y());
        grid.for_each({box.right, y, box.right + box.width(), y + 1}, [&](int i) { next = i; });
      }
      if (std::ssize(row) < kLeastCombCells) {
        continue;
      }
      grids_.combs.push_back(comb);
      for (const Blob *blob : row) {
        const Bitmap part = cut_out(page_, area_of(*blob));
        Rules rules = thin_rules(part, blob->box);
        drop_loose(rules, blob->box);
        add_runs(part, rules, area_of(*blob));
      }
    }
  }

  const Bitmap &page_;
  const std::vector<Blob> &blobs_;
  double size_;
  Grids grids_;
};

}  // namespace

Grids find_grids(const Bitmap &page, const std::vector<Blob> &blobs) {
  return GridFinder(page, blobs).run();
}

}  // namespace gpuimg::layout
