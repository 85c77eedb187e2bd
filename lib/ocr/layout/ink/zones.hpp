#pragma once

#include <span>
#include <vector>

#include "core/bitmap.hpp"
#include "core/buffer.hpp"
#include "ocr/layout/rect.hpp"

namespace gpuimg::layout {

// Pixels [left, right) of row y.
struct Run {
  int y = 0;
  int left = 0;
  int right = 0;

  [[nodiscard]] int length() const { return right - left; }
};

// Black pixels that touch by a side. Unlike a Blob, it keeps them.
struct Zone {
  Rect box;
  int64_t pixels = 0;
  std::span<const Run> runs;  // from the top down, and from left to right

  [[nodiscard]] double mean_run() const {
    return static_cast<double>(pixels) / static_cast<double>(runs.size());
  }
};

// The zones of a bitmap; none if it is so full of runs that it must be noise.
class Zones {
 public:
  explicit Zones(const Bitmap &page);
  Zones(const Zones &) = delete;
  Zones &operator=(const Zones &) = delete;

  [[nodiscard]] const std::vector<Zone> &all() const { return zones_; }

 private:
  Buffer runs_;
  std::vector<Zone> zones_;
};

}  // namespace gpuimg::layout
