// A region is cut into tiers: rows that stand side by side. Tiers that have a gutter in common make a
// section, whose columns are regions in turn.
#include "ocr/layout/reading_order.hpp"

#include <span>

#include "ocr/layout/flow.hpp"
#include "ocr/layout/gutter_rules.hpp"
#include "ocr/layout/insets.hpp"

namespace gpuimg::layout {
namespace {

constexpr int kDeepestNesting = 12;
// In letter heights, from one line's middle to the next one's.
constexpr double kCloseLines = 3.6;
constexpr double kTableRowStep = 2.4;  // lines within a cell are closer
// How far the middles of a tier's rows may differ, as a share of the sum of their heights.
constexpr double kTierOfColumns = 0.7;
constexpr double kTierOfOneRow = 0.4;

using Region = std::span<Row>;

struct Interval {
  double left = 0;
  double right = 0;
};

// The stretches of x that some rows cover, from left to right.
class Cover {
 public:
  // Rows count as a little shorter than they are, so that columns which lean stay apart.
  void add(Region rows) {
    for (const Row &row : rows) {
      const double slack = std::min(row.height / 2, row.box.width() / 4.0);
      Interval added{row.box.left + slack, row.box.right - slack};
      const auto first = std::partition_point(parts_.begin(), parts_.end(),
                                              [&](const Interval &part) { return part.right < added.left; });
      auto last = first;
      for (; last != parts_.end() && last->left <= added.right; ++last) {
        added = {std::min(added.left, last->left), std::max(added.right, last->right)};
      }
      parts_.insert(parts_.erase(first, last), added);
    }
  }

  [[nodiscard]] const std::vector<Interval> &parts() const { return parts_; }

  // Whether a gap of this cover is still open in `wider`.
  [[nodiscard]] bool has_gap_in(const Cover &wider) const {
    for (size_t i = 1; i < wider.parts_.size(); ++i) {
      if (wider.parts_[i - 1].right >= parts_.front().right && wider.parts_[i].left <= parts_.back().left) {
        return true;
      }
    }
    return false;
  }

 private:
  std::vector<Interval> parts_;
};

void sort_from_left(Region rows) {
  std::stable_sort(rows.begin(), rows.end(),
                   [](const Row &a, const Row &b) { return a.box.left < b.box.left; });
}

std::vector<Region> cut_into_tiers(Region rows, double closeness) {
  std::stable_sort(rows.begin(), rows.end(), [](const Row &a, const Row &b) { return a.middle < b.middle; });
  std::vector<Region> tiers;
  for (size_t first = 0, end = 1; first < rows.size(); first = end++) {
    const auto is_beside = [&](const Row &row) {
      return row.middle - rows[first].middle < closeness * (row.height + rows[first].height) &&
             2 * row.box.x_overlap(rows[first].box) < std::min(row.box.width(), rows[first].box.width());
    };
    while (end < rows.size() && is_beside(rows[end])) {
      ++end;
    }
    tiers.push_back(rows.subspan(first, end - first));
  }
  return tiers;
}

class Sorter {
 public:
  explicit Sorter(double size) : size_(size) {}

  void sort(Region rows, int depth) const {
    const std::vector<Region> tiers = cut_into_tiers(rows, kTierOfColumns);
    for (size_t done = 0, seed = 0; seed < tiers.size(); ++seed) {
      Cover cover;
      cover.add(tiers[seed]);
      if (cover.parts().size() < 2 || depth == kDeepestNesting) {
        sort_from_left(tiers[seed]);
        continue;
      }
      const size_t end = section_end(tiers, seed, cover);
      for (size_t i = seed + 1; i < end; ++i) {
        cover.add(tiers[i]);
      }
      size_t begin = seed;
      while (begin > done && are_close(tiers[begin - 1], tiers[begin]) && admit(cover, tiers[begin - 1])) {
        --begin;
      }
      const Region section(tiers[begin].begin(), tiers[end - 1].end());
      if (const std::vector<Region> bands = table_rows(section, cover); bands.size() > 1) {
        std::for_each(bands.begin(), bands.end(), [&](Region band) { sort(band, depth + 1); });
      } else {
        sort_columns(section, cover, depth);
      }
      done = end;
      seed = end - 1;
    }
  }

 private:
  // A table's cells may have several lines. White that crosses all columns parts its rows.
  [[nodiscard]] std::vector<Region> table_rows(Region section, const Cover &cover) const {
    const auto narrower_than = [&](double width) {
      return std::count_if(cover.parts().begin(), cover.parts().end(), [&](const Interval &column) {
        return column.right - column.left < width * size_;
      });
    };
    const SectionMeasures measures{
        std::ssize(cover.parts()), narrower_than(kProseWidth), narrower_than(kEntryWidth),
        std::any_of(section.begin(), section.end(), [](const Row &row) { return row.starts_column; })};
    if (!is_table(measures)) {
      return {};
    }
    std::stable_sort(section.begin(), section.end(),
                     [](const Row &a, const Row &b) { return a.middle < b.middle; });
    std::vector<Region> bands;
    for (size_t first = 0, end = 1; first < section.size(); first = end++) {
      while (end < section.size() &&
             section[end].middle - section[end - 1].middle < kTableRowStep * section[end].height) {
        ++end;
      }
      bands.push_back(section.subspan(first, end - first));
    }
    return bands;
  }

  [[nodiscard]] bool are_close(Region above, Region below) const {
    return below.front().middle - above.back().middle < kCloseLines * size_;
  }

  // Adds a tier to a section's cover, unless it would close all gutters.
  static bool admit(Cover &cover, Region tier) {
    Cover wider = cover;
    wider.add(tier);
    if (!cover.has_gap_in(wider)) {
      return false;
    }
    cover = std::move(wider);
    return true;
  }

  // What stands apart below the last tier of several columns, such as a heading or a page number, is not part
  // of them.
  [[nodiscard]] size_t section_end(const std::vector<Region> &tiers, size_t seed, Cover cover) const {
    size_t end = seed + 1;
    for (size_t i = end; i < tiers.size() && admit(cover, tiers[i]); ++i) {
      if (tiers[i].size() > 1 || (i == end && are_close(tiers[i - 1], tiers[i])) || i >= end + 3) {
        end = i + 1;
      }
    }
    return end;
  }

  void sort_columns(Region section, const Cover &cover, int depth) const {
    std::stable_sort(section.begin(), section.end(),
                     [](const Row &a, const Row &b) { return a.box.centre_x() < b.box.centre_x(); });
    auto first = section.begin();
    for (const Interval &column : cover.parts()) {
      const auto last = std::partition_point(
          first, section.end(), [&](const Row &row) { return row.box.centre_x() <= column.right; });
      sort({first, last}, depth + 1);
      first = last;
    }
  }

  double size_;
};

}  // namespace

void sort_for_reading(std::vector<Row> &rows, const Fragments &page, bool by_columns) {
  if (by_columns) {
    std::vector<Row> insets = page.writing.has_signs() ? std::vector<Row>() : lift_insets(rows);
    Sorter(page.size).sort(rows, 0);
    follow_flow(rows);
    put_back_insets(std::move(insets), rows);
    return;
  }
  for (const Region tier : cut_into_tiers(rows, kTierOfOneRow)) {
    sort_from_left(tier);
  }
}

}  // namespace gpuimg::layout
