#pragma once

#include <cmath>
#include <numeric>
#include <vector>

#include "ocr/layout/rect.hpp"

namespace gpuimg::layout {

// Finds the rectangles that meet a window, in a time that follows the window's size.
class RectGrid {
 public:
  // Indexes rect_of(item) for each item.
  template <class Items, class RectOf>
  RectGrid(const Items &items, const RectOf &rect_of) {
    rects_.reserve(items.size());
    for (const auto &item : items) {
      rects_.push_back(rect_of(item));
    }
    if (!rects_.empty()) {
      choose_cells();
      fill_cells();
    }
  }

  // Calls visit(index) once for each.
  template <class Visit>
  void for_each(const Rect &window, const Visit &visit) const {
    if (!window.meets(bounds_) || rects_.empty()) {
      return;
    }
    const Rect cells = cells_of(window.within(bounds_));
    for_each_cell(cells, [&](int x, int y, size_t cell) {
      for (int i = starts_[cell]; i < starts_[cell + 1]; ++i) {
        const Rect &rect = rects_[members_[i]];
        if (rect.meets(window) && (x == cells.left || column_of(rect.left) == x) &&
            (y == cells.top || row_of(rect.top) == y)) {
          visit(members_[i]);
        }
      }
    });
  }

  [[nodiscard]] bool meets(const Rect &window) const {
    bool found = false;
    for_each(window, [&](int) { found = true; });
    return found;
  }

 private:
  // About as many cells as rectangles, each twice as wide as high.
  void choose_cells() {
    bounds_ = rects_.front();
    for (const Rect &rect : rects_) {
      bounds_.include(rect);
    }
    while (std::ldexp(static_cast<double>(rects_.size()), 2 * shift_ + 2) < bounds_.area()) {
      ++shift_;
    }
    columns_ = column_of(bounds_.right) + 1;
    starts_.assign(columns_ * (row_of(bounds_.bottom) + 1) + 1, 0);
  }

  void fill_cells() {
    for (const Rect &rect : rects_) {
      for_each_cell(cells_of(rect), [&](int, int, size_t cell) { ++starts_[cell]; });
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    members_.resize(starts_.back());
    for (int i = static_cast<int>(rects_.size()) - 1; i >= 0; --i) {
      for_each_cell(cells_of(rects_[i]), [&](int, int, size_t cell) { members_[--starts_[cell]] = i; });
    }
  }

  template <class Visit>
  void for_each_cell(const Rect &cells, const Visit &visit) const {
    for (int y = cells.top; y < cells.bottom; ++y) {
      for (int x = cells.left; x < cells.right; ++x) {
        visit(x, y, y * columns_ + x);
      }
    }
  }

  [[nodiscard]] int column_of(int x) const { return (x - bounds_.left) >> (shift_ + 1); }
  [[nodiscard]] int row_of(int y) const { return (y - bounds_.top) >> shift_; }
  [[nodiscard]] Rect cells_of(const Rect &rect) const {
    return {column_of(rect.left), row_of(rect.top), column_of(rect.right - 1) + 1,
            row_of(rect.bottom - 1) + 1};
  }

  std::vector<Rect> rects_;
  Rect bounds_;
  int shift_ = 3;
  size_t columns_ = 0;
  std::vector<int> starts_;  // of each cell's members
  std::vector<int> members_;
};

}  // namespace gpuimg::layout
