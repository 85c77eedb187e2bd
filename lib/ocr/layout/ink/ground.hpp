#pragma once

#include "ocr/layout/ink/colour.hpp"
#include "ocr/layout/ink/zones.hpp"

namespace gpuimg::layout {

// The colour of an area without edges, which may change slowly from place to place.
class Ground {
 public:
  Ground(const Zone &zone, const View &page);

  // Outside the zone, the colour of a part of it nearby.
  [[nodiscard]] const Colour &at(int x, int y) const { return cells_[cell_of(x, y)]; }

  // Calls visit(part, colour) for each part of the run that has one colour.
  template <class Visit>
  void for_each_cell(const Run &run, const Visit &visit) const {
    for (int x = run.left; x < run.right;) {
      const int end = std::min(box_.left + (std::max(x - box_.left, 0) / kCell + 1) * kCell, run.right);
      visit(Run{run.y, x, end}, at(x, run.y));
      x = end;
    }
  }

 private:
  static constexpr int kCell = 32;

  [[nodiscard]] size_t cell_of(int x, int y) const {
    return static_cast<size_t>(std::clamp(y - box_.top, 0, box_.height() - 1) / kCell) * columns_ +
           std::clamp(x - box_.left, 0, box_.width() - 1) / kCell;
  }

  Rect box_;
  size_t columns_;
  std::vector<Colour> cells_;
};

// For each row of the zone, what lies both between its upper and between its lower parts: the zone with
// whatever is written on it.
std::vector<Run> hull_of(const Zone &zone);

}  // namespace gpuimg::layout
