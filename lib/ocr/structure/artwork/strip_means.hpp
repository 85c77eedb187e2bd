// A page averaged along narrow strips. That keeps rules and the edges of shading, however pale or dashed, and
// loses most of the grain.
#pragma once

#include <vector>

#include "core/bitmap.hpp"

namespace gpuimg::structure {

// Side by side, each `width` pixels wide and `length` long.
struct Strips {
  int width = 0;
  int count = 0;
  int length = 0;
  std::vector<uint8_t> greys;  // strip by strip

  [[nodiscard]] const uint8_t *strip(int index) const { return &greys[static_cast<size_t>(index) * length]; }
  [[nodiscard]] uint8_t *strip(int index) { return &greys[static_cast<size_t>(index) * length]; }
};

struct StripMeans {
  Strips down;    // strips that run down the page, which level rules cross
  Strips across;  // those that upright rules cross
};

// `page` is packed 8-bit grey or RGB.
StripMeans strip_means(const View &page);
StripMeans strip_means(const Bitmap &page);

}  // namespace gpuimg::structure
