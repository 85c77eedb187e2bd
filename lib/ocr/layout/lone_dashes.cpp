#include "ocr/layout/lone_dashes.hpp"

#include <algorithm>
#include <cmath>

#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

// In letter heights.
constexpr double kThickestDash = 0.22;
constexpr double kShortestDash = 0.3;
constexpr double kLongestDash = 2.3;
constexpr double kOffMiddle = 0.35;
constexpr double kWhiteBeside = 1.5;
constexpr double kWhiteAbove = 0.6;
constexpr double kFarthestCell = 80;  // along the row
constexpr double kFarthestRow = 14;   // of its column
constexpr double kOffColumn = 1.5;

constexpr double kLeastFill = 0.6;
constexpr size_t kMostDashes = 4000;  // more are noise

class DashPlacer {
 public:
  DashPlacer(const Fragments &page, std::vector<Row> &rows)
      : page_(page),
        rows_(rows),
        row_grid_(rows, [](const Row &row) { return row.box; }),
        pieces_(page.pieces, [&](const Piece &piece) {
          return std::max(piece.box.width(), piece.box.height()) > kFarthestRow * page.size ? Rect()
                                                                                            : piece.box;
        }) {}

  bool place(const Piece &dash) {
    Row *row = row_beside(dash.box);
    if (row == nullptr || !has_shape_of_dash(dash.blob->box, row->height) || !is_in_a_column(dash, *row)) {
      return false;
    }
    row->box.include(dash.box);
    row->marks.push_back(dash.blob->box);
    ++row->cells;
    return true;
  }

  // Rules, which are too long to be among the pieces here, may pass close by. So may a second hyphen.
  [[nodiscard]] bool stands_alone(const Piece &dash) const {
    int others = 0;
    int twins = 0;
    pieces_.for_each(dash.box.grown(kWhiteBeside * page_.size, kWhiteAbove * page_.size), [&](int i) {
      const Rect &box = page_.pieces[i].box;
      ++(box.y_overlap(dash.box) > 0 && has_shape_of_dash(box, page_.size) ? twins : others);
    });
    return others == 0 && twins <= 3;
  }

 private:
  [[nodiscard]] Row *row_beside(const Rect &dash) const {
    Row *nearest = nullptr;
    row_grid_.for_each(dash.grown(kFarthestCell * page_.size, 0), [&](int i) {
      Row &row = rows_[i];
      if (row.letters > 0 && std::abs(row.middle - dash.centre_y()) <= kOffMiddle * row.height &&
          (nearest == nullptr || row.box.x_overlap(dash) > nearest->box.x_overlap(dash))) {
        nearest = &row;
      }
    });
    return nearest;
  }

  // Whether another row of several cells reaches from the dash to the dash's row.
  [[nodiscard]] bool is_in_a_column(const Piece &dash, const Row &own) const {
    const Rect column = dash.box.grown(kOffColumn * own.height, 0);
    bool found = false;
    row_grid_.for_each(own.box.grown(0, kFarthestRow * own.height), [&](int i) {
      const Row &row = rows_[i];
      found = found || (&row != &own && row.letters > 0 && row.cells > 1 && row.box.x_overlap(column) > 0);
    });
    return found;
  }

  const Fragments &page_;
  std::vector<Row> &rows_;
  RectGrid row_grid_;
  RectGrid pieces_;
};

}  // namespace

bool has_shape_of_dash(const Rect &mark, double letter_height) {
  return mark.height() <= kThickestDash * letter_height + 1 && mark.width() >= 2 * mark.height() &&
         mark.width() >= std::max(kShortestDash * letter_height, 3.0) &&
         mark.width() <= kLongestDash * letter_height;
}

void attach_lone_dashes(const Fragments &page, const std::vector<int> &loose, std::vector<Row> &rows) {
  std::vector<const Piece *> dashes;
  for (const int index : loose) {
    const Piece &piece = page.pieces[index];
    if (has_shape_of_dash(piece.blob->box, page.size) && piece.blob->fill() >= kLeastFill &&
        !piece.blob->is_amid_specks) {
      dashes.push_back(&piece);
    }
  }
  if (dashes.empty() || dashes.size() > kMostDashes ||
      std::none_of(rows.begin(), rows.end(), [](const Row &row) { return row.cells > 1; })) {
    return;
  }
  DashPlacer placer(page, rows);
  std::erase_if(dashes, [&](const Piece *dash) { return !placer.stands_alone(*dash); });
  // Downwards and then upwards, so that a long column of dashes is followed to its ends.
  std::stable_sort(dashes.begin(), dashes.end(),
                   [](const Piece *a, const Piece *b) { return a->box.top < b->box.top; });
  std::erase_if(dashes, [&](const Piece *dash) { return placer.place(*dash); });
  std::for_each(dashes.rbegin(), dashes.rend(), [&](const Piece *dash) { placer.place(*dash); });
}

}  // namespace gpuimg::layout
