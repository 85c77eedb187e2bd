#pragma once

#include <vector>

#include "core/bitmap.hpp"
#include "ocr/layout/rect.hpp"

namespace gpuimg::layout {

// Nothing lower than this many pixels can be read as a letter.
constexpr int kLeastLetterHeight = 5;

// Black pixels that touch by a side or a corner.
struct Blob {
  Rect box;
  int64_t pixels = 0;
  int64_t runs = 0;
  bool is_amid_specks = false;

  [[nodiscard]] double fill() const { return static_cast<double>(pixels) / box.area(); }
  [[nodiscard]] double stroke_width() const {
    return static_cast<double>(pixels) / static_cast<double>(runs);
  }
  // Whether many rows cross it twice, as they do most letters, whichever way up, but no dot, dash or rule.
  [[nodiscard]] bool has_strokes() const {
    return 4 * runs >= 5 * int64_t{box.height()} && std::min(box.width(), box.height()) >= kLeastLetterHeight;
  }
  // Or it may be the stem of one: an i, an l, or what is left where hairlines are lost.
  [[nodiscard]] bool is_like_a_letter() const {
    return has_strokes() || (box.height() >= kLeastLetterHeight && 2 * box.height() >= 3 * box.width());
  }
};

std::vector<Blob> find_blobs(const Bitmap &page);

// The height that `share` of the blobs with strokes, outside speckle, lie below, or 0. The median is a first
// guess at the text's size, and the lower quartile at its x-height.
double typical_height(const std::vector<Blob> &blobs, double share = 0.5);

}  // namespace gpuimg::layout
