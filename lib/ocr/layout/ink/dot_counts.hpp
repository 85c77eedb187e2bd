#pragma once

#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

inline bool is_dot(const Blob &blob) {
  constexpr int kLargestDot = 4;  // pixels
  return std::max(blob.box.width(), blob.box.height()) <= kLargestDot;
}

// How many dots lie in each square cell of a page. A crowd is a cell with many, and with many in nearly all
// cells around it.
class DotCounts {
 public:
  DotCounts(const Bitmap &page, const std::vector<Blob> &blobs, int side, int many)
      : side_(side),
        many_(many),
        all_{0, 0, static_cast<int>(divide_up(page.width, side)),
             static_cast<int>(divide_up(page.height, side))},
        counts_(static_cast<size_t>(all_.area())) {
    for (const Blob &blob : blobs) {
      counts_[cell_of(blob)] += is_dot(blob) ? 1 : 0;
    }
    for (int y = 0; y < all_.bottom; ++y) {
      for (int x = 0; x < all_.right; ++x) {
        if (is_crowd(x, y)) {
          crowds_.push_back({x, y, x + 1, y + 1});
        }
      }
    }
  }

  [[nodiscard]] size_t cell_of(const Blob &blob) const {
    return index((blob.box.left + blob.box.right) / 2 / side_, (blob.box.top + blob.box.bottom) / 2 / side_);
  }
  [[nodiscard]] int dots_in(size_t cell) const { return counts_[cell]; }

  [[nodiscard]] std::vector<int> dots_in_crowds() const {
    std::vector<int> counts(crowds_.size());
    std::transform(crowds_.begin(), crowds_.end(), counts.begin(),
                   [&](const Rect &cell) { return at(cell.left, cell.top); });
    return counts;
  }

  // Calls is_gone(pixels) for each crowd.
  template <class Test>
  void drop_crowds_if(const Test &is_gone) {
    std::erase_if(crowds_, [&](const Rect &cell) {
      return is_gone(Rect{0, 0, side_, side_}.moved(cell.left * side_, cell.top * side_));
    });
  }

  // Within so many cells to either side, and up and down.
  [[nodiscard]] std::vector<bool> cells_near_crowds(int across, int down) const {
    std::vector<bool> is_near(counts_.size());
    for (const Rect &crowd : crowds_) {
      const Rect near = crowd.grown(across, down).within(all_);
      for (int y = near.top; y < near.bottom; ++y) {
        std::fill_n(is_near.begin() + static_cast<int64_t>(index(near.left, y)), near.width(), true);
      }
    }
    return is_near;
  }

 private:
  [[nodiscard]] size_t index(int x, int y) const { return static_cast<size_t>(y) * all_.right + x; }
  [[nodiscard]] int at(int x, int y) const { return all_.holds(x, y) ? counts_[index(x, y)] : 0; }

  [[nodiscard]] bool is_crowd(int x, int y) const {
    constexpr int kLeastOfNine = 7;
    int crowded = 0;
    for (int i = 0; i < 9 && at(x, y) >= many_; ++i) {
      crowded += at(x + i % 3 - 1, y + i / 3 - 1) >= many_ ? 1 : 0;
    }
    return crowded >= kLeastOfNine;
  }

  int side_;
  int many_;
  Rect all_;
  std::vector<int> counts_;
  std::vector<Rect> crowds_;
};

}  // namespace gpuimg::layout
