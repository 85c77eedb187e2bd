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

  static constexpr int kCell = 32;

 private:
  [[nodiscard]] size_t cell_of(int x, int y) const {
    return static_cast<size_t>(std::clamp(y - box_.top, 0, box_.height() - 1) / kCell) * columns_ +
           std::clamp(x - box_.left, 0, box_.width() - 1) / kCell;
  }

  Rect box_;
  size_t columns_;
  std::vector<Colour> cells_;
};

// The pixels that have about the colour of their right and lower neighbours.
Bitmap find_flat_pixels(const View &page);

// For each row of the zone, what lies both between its upper and between its lower parts: the zone with
// whatever is written on it.
std::vector<Run> hull_of(const Zone &zone);

}  // namespace gpuimg::layout
