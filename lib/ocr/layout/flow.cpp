#include "ocr/layout/flow.hpp"

#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

// In letter heights.
constexpr double kWidestPitch = 3.6;
constexpr double kIndent = 3;
constexpr double kShortestLine = 7;  // a column of numbers does not flow

constexpr double kLikeSize = 1.3;
constexpr double kPitchTolerance = 0.2;

class Flow {
 public:
  explicit Flow(const std::vector<Row> &rows)
      : rows_(rows), grid_(rows, [](const Row &row) { return row.box; }) {
    for (int i = 0; i < std::ssize(rows); ++i) {
      above_.push_back(neighbour_of(i, -1));
      below_.push_back(neighbour_of(i, 1));
    }
  }

  // The row that must come next, or -1.
  [[nodiscard]] int next_of(int i) const {
    const Row &row = rows_[i];
    const int next = below_[i];
    if (next > i + 1 && above_[next] == i &&
        std::max(row.box.width(), rows_[next].box.width()) >= kShortestLine * row.height &&
        keeps_pitch_and_edge(i, next) && !closes_columns(i, next)) {
      return next;
    }
    const bool is_above_next = i + 1 < std::ssize(rows_) && rows_[i + 1].middle > row.middle &&
                               rows_[i + 1].middle - row.middle < 2 * kWidestPitch * row.height &&
                               rows_[i + 1].box.x_overlap(row.box) > 0;
    return next == i + 1 || is_above_next ? i + 1 : -1;
  }

 private:
  static bool are_alike(const Row &a, const Row &b) {
    return std::max(a.height, b.height) < kLikeSize * std::min(a.height, b.height);
  }

  // The nearest row of the same size above or below, or -1. A paragraph's last line may end before the next
  // one's indent.
  [[nodiscard]] int neighbour_of(int index, int direction) const {
    const Row &row = rows_[index];
    const auto reach = [&](const Row &of) {
      return Rect{of.box.left, 0,
                  std::max(of.box.right, of.box.left + static_cast<int>(2 * kIndent * of.height)), 1};
    };
    int nearest = -1;
    double least_step = kWidestPitch * row.height;
    grid_.for_each(row.box.grown(kIndent * row.height, least_step), [&](int i) {
      const double step = direction * (rows_[i].middle - row.middle);
      if (step > row.height && step < least_step && are_alike(row, rows_[i]) &&
          reach(row).meets(reach(rows_[i]))) {
        least_step = step;
        nearest = i;
      }
    });
    return nearest;
  }

  [[nodiscard]] bool keeps_pitch_and_edge(int upper, int lower) const {
    const Row &row = rows_[upper];
    const Row &next = rows_[lower];
    const double pitch = next.middle - row.middle;
    const auto is_a_pitch_from = [&](const Row &from, int other) {
      return other >= 0 &&
             std::abs(std::abs(rows_[other].middle - from.middle) - pitch) < kPitchTolerance * pitch;
    };
    return is_a_pitch_from(row, above_[upper]) && is_a_pitch_from(next, below_[lower]) &&
           (std::abs(next.box.left - row.box.left) < kIndent * row.height ||
            std::abs(next.box.right - row.box.right) < row.height);
  }

  // Whether the lower row also lies under another column of such text, or a row between the two, which must
  // be read first.
  [[nodiscard]] bool closes_columns(int upper, int lower) const {
    const Row &next = rows_[lower];
    const double pitch = next.middle - rows_[upper].middle;
    bool found = false;
    const Rect window{next.box.left, static_cast<int>(next.middle - 3 * pitch), next.box.right, next.box.top};
    grid_.for_each(window, [&](int i) {
      const Row &other = rows_[i];
      const bool is_between =
          other.middle > rows_[upper].middle + other.height && other.box.x_overlap(rows_[upper].box) > 0;
      found = found || (i > upper && i < lower && (are_alike(next, other) || is_between));
    });
    // Or it is the end of a line that has come apart, whose beginning must not be passed over.
    grid_.for_each(next.box.grown(kIndent * next.height, 0), [&](int i) {
      found = found || (i > upper && i < lower && are_alike(next, rows_[i]) &&
                        std::abs(rows_[i].middle - next.middle) < next.height / 2 &&
                        rows_[i].box.x_overlap(rows_[upper].box) > rows_[i].box.width() / 2);
    });
    return found;
  }

  const std::vector<Row> &rows_;
  RectGrid grid_;
  std::vector<int> above_;
  std::vector<int> below_;
};

}  // namespace

void follow_flow(std::vector<Row> &rows) {
  const Flow flow(rows);
  std::vector<int> order;
  std::vector<bool> is_placed(rows.size());
  for (int first = 0; first < std::ssize(rows); ++first) {
    for (int i = first; i >= 0 && !is_placed[i]; i = flow.next_of(i)) {
      is_placed[i] = true;
      order.push_back(i);
    }
  }
  std::vector<Row> sorted;
  sorted.reserve(rows.size());
  for (const int i : order) {
    sorted.push_back(std::move(rows[i]));
  }
  rows = std::move(sorted);
}

}  // namespace gpuimg::layout
