// A letter's nearest neighbour is nearly always the next one in its word, which gives the direction roughly.
// The slope at which the letters' centres pile up most sharply then gives it exactly.
#include "ocr/layout/direction.hpp"

#include <array>
#include <cmath>

#include "core/quantile.hpp"
#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

constexpr size_t kLeastLetters = 10;
constexpr size_t kVoters = 300;
constexpr size_t kMostPoints = 1000;
// Chinese, whose characters have parts both beside and above each other, agrees less than this.
constexpr double kClearAgreement = 0.3;
// In letter heights.
constexpr double kNeighbourGap = 0.6;
constexpr double kSmallestLetter = 0.7;
// Slopes.
constexpr double kNearlyLevel = 0.05;
constexpr double kCoarseStep = 0.01;
constexpr double kFineStep = 0.002;

struct Vector {
  double x = 0;
  double y = 0;

  [[nodiscard]] double length() const { return std::sqrt(x * x + y * y); }
};

// The mean over letters of the unit vector at twice the angle to the nearest neighbour.
Vector vote(const std::vector<Rect> &letters, double size) {
  const RectGrid grid(letters, [](const Rect &letter) { return letter; });
  Vector sum;
  double votes = 0;
  for (size_t i = 0; i < letters.size(); i += 1 + letters.size() / kVoters) {
    const Rect &letter = letters[i];
    Vector nearest;
    double least_gap = size;
    grid.for_each(letter.grown(kNeighbourGap * size, kNeighbourGap * size), [&](int index) {
      const Rect &other = letters[index];
      const Vector step{other.centre_x() - letter.centre_x(), other.centre_y() - letter.centre_y()};
      const double gap = -std::min(letter.x_overlap(other), letter.y_overlap(other));
      if (gap < least_gap && step.length() > size / 2) {
        least_gap = gap;
        nearest = step;
      }
    });
    if (const double square = nearest.x * nearest.x + nearest.y * nearest.y; square > 0) {
      sum.x += (nearest.x * nearest.x - nearest.y * nearest.y) / square;
      sum.y += 2 * nearest.x * nearest.y / square;
      ++votes;
    }
  }
  return votes < kLeastLetters ? Vector{} : Vector{sum.x / votes, sum.y / votes};
}

class Projection {
 public:
  Projection(const std::vector<Rect> &letters, double size, bool sideways) {
    // A stretch of a long page has whole lines, where an even sample would have a letter or two of each.
    const size_t stride = std::min<size_t>(1 + letters.size() / kMostPoints, 4);
    const size_t count = std::min(letters.size(), stride * kMostPoints);
    const size_t first = (letters.size() - count) / 2;
    const Rect &origin = letters[first + count / 2];
    for (size_t i = first; i < first + count; i += stride) {
      const Vector point{(letters[i].centre_x() - origin.centre_x()) * kBinsPerSize / size,
                         (letters[i].centre_y() - origin.centre_y()) * kBinsPerSize / size};
      points_.push_back(sideways ? Vector{point.y, -point.x} : point);
      reach_ = std::max(reach_, 2 * (std::abs(point.x) + std::abs(point.y)) + 2);
    }
    bins_.resize(static_cast<size_t>(2 * reach_) + 2);
  }

  // Tries `steps` to either side of `middle`. Of equals, the one nearest to it wins.
  double best_slope(double middle, double step, int steps) {
    double best = middle;
    int64_t best_sharpness = sharpness(middle);
    for (int i = 1; i <= steps; ++i) {
      for (const double slope : {middle - i * step, middle + i * step}) {
        if (const int64_t found = sharpness(slope); found > best_sharpness) {
          best_sharpness = found;
          best = slope;
        }
      }
    }
    return best;
  }

  // The number of pairs of letters at about the same level.
  int64_t sharpness(double slope) {
    std::fill(bins_.begin(), bins_.end(), 0);
    int64_t pairs = 0;
    for (const Vector &point : points_) {
      int *bin = &bins_[static_cast<int64_t>(point.y - slope * point.x + reach_)];
      pairs += bin[-1] + 2 * bin[0]++ + bin[1];
    }
    return pairs;
  }

 private:
  static constexpr double kBinsPerSize = 4;

  std::vector<Vector> points_;
  double reach_ = 0;
  std::vector<int> bins_;
};

// The boxes of the letters on a coarse grid, each grown a little, so that those of a line run together.
class Smear {
 public:
  Smear(const std::vector<Rect> &letters, double size) {
    constexpr double kCellsASize = 6;
    constexpr double kMostCells = 4e6;
    Rect all = letters.front();
    for (const Rect &letter : letters) {
      all.include(letter);
    }
    cell_ = std::max({size / kCellsASize, std::sqrt(all.area() / kMostCells), 1.0});
    width_ = static_cast<int64_t>(all.width() / cell_) + 4;
    cells_.resize(static_cast<size_t>(width_ * (static_cast<int64_t>(all.height() / cell_) + 4)));
    const auto cell_of = [&](int distance) { return static_cast<int64_t>(distance / cell_) + 1; };
    for (const Rect &letter : letters) {
      const Rect box = letter.moved(-all.left, -all.top);
      for (int64_t y = cell_of(box.top); y <= cell_of(box.bottom) + 1; ++y) {
        std::fill(&cells_[y * width_ + cell_of(box.left)], &cells_[y * width_ + cell_of(box.right) + 2], 1);
      }
    }
  }

  // The length of the edges that all rows meet, or all columns.
  [[nodiscard]] double edges(bool along_columns) const {
    const auto step = static_cast<size_t>(along_columns ? width_ : 1);
    int64_t count = 0;
    for (size_t i = step; i < cells_.size(); ++i) {
      count += cells_[i] ^ cells_[i - step];
    }
    return static_cast<double>(count) * cell_;
  }

 private:
  double cell_ = 1;  // in pixels
  int64_t width_ = 0;
  std::vector<uint8_t> cells_;
};

}  // namespace

// A way across the lines meets many more edges than a way along them.
std::optional<bool> lies_sideways(const std::vector<Blob> &blobs) {
  constexpr std::array kScales{1.0, 2.0, 4.0};
  constexpr double kClearly = 1.15;
  constexpr double kLargerLetters = 0.7;  // a quantile
  constexpr double kLargestLetter = 4;
  std::vector<int> sides;
  for (const Blob &blob : blobs) {
    if (blob.has_strokes() && !blob.is_amid_specks) {
      sides.push_back(std::min(blob.box.width(), blob.box.height()));
    }
  }
  const double size = quantile(sides, kLargerLetters);
  std::vector<Rect> letters;
  for (const Blob &blob : blobs) {
    const auto [narrow, wide] = std::minmax({blob.box.width(), blob.box.height()});
    if (!blob.is_amid_specks && 3 * wide >= size && narrow <= kLargestLetter * size &&
        wide <= 3 * kLargestLetter * size) {
      letters.push_back(blob.box);
    }
  }
  if (letters.size() < kLeastLetters) {
    return std::nullopt;
  }
  // Of finer and coarser smears, the one counts that has closed the lines but not the gaps between them.
  std::array<double, 2> best{1, 1};
  for (const double scale : kScales) {
    const Smear smear(letters, scale * size);
    const std::array edges{smear.edges(false), smear.edges(true)};
    best = std::abs(edges[0] - edges[1]) > std::abs(best[0] - best[1]) ? edges : best;
  }
  const double ratio = best[0] / best[1];
  return std::max(ratio, 1 / ratio) < kClearly ? std::nullopt : std::optional(ratio > 1);
}

Direction find_direction(const std::vector<Blob> &blobs, bool may_be_sideways) {
  const double size = typical_height(blobs);
  std::vector<Rect> letters;
  for (const Blob &blob : blobs) {
    const int side = std::max(blob.box.width(), blob.box.height());
    if (side >= kSmallestLetter * size && side <= 4 * size) {
      letters.push_back(blob.box);
    }
  }
  if (letters.size() < kLeastLetters) {
    return {};
  }
  const Vector doubled = vote(letters, size);
  const bool is_clear = doubled.length() >= kClearAgreement && (may_be_sideways || doubled.x > 0);
  const bool sideways = is_clear && doubled.x < 0;
  // tan(a / 2) = sin a / (1 + cos a)
  const double rough =
      is_clear ? (sideways ? -doubled.y : doubled.y) / (doubled.length() + std::abs(doubled.x)) : 0;
  Projection projection(letters, size, sideways);
  const int steps = is_clear && std::abs(rough) < kNearlyLevel ? 8 : 25;
  const double slope = projection.best_slope(projection.best_slope(rough, kCoarseStep, steps), kFineStep, 4);
  // Some slope is the best even for noise.
  const int least_percent = is_clear ? 103 : 130;
  return {sideways, 100 * projection.sharpness(slope) > least_percent * projection.sharpness(0) ? slope : 0};
}

}  // namespace gpuimg::layout
