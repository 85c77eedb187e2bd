#pragma once

#include "core/view.hpp"

namespace gpuimg::cpu {

// Canny's state after thinning, a bit a pixel: pixel x of a row is bit x % 64 of word x / 64.
// A row is padded with zeros to whole vectors, and owns one more zero word on either side.
struct BitPlanes {
  static constexpr int64_t kWordBits = 64;
  static constexpr int64_t kVectorWords = 8;

  uint64_t *weak = nullptr;     // thinned pixels above the low threshold, the strong ones included
  uint64_t *edge = nullptr;     // at first the strong pixels; hysteresis grows it through `weak`
  uint64_t *written = nullptr;  // `edge`, as write_edges last saw it
  int64_t words = 0;            // of a row that hold pixels
  int64_t pitch = 0;            // words from row to row
};

// Rows [begin, end).
struct Band {
  int64_t begin = 0;
  int64_t end = 0;
};

// After thinning: clears the band's padding, and the pixels that the mask excludes. `mask` may be null.
void trim_planes(const BitPlanes &planes, Band band, int64_t width, const View *mask);

// Writes the band's edges to one frame as 0 and 255.
void write_edges(const BitPlanes &planes, Band band, const View &out);
// Writes those that have grown since then.
void write_new_edges(const BitPlanes &planes, Band band, const View &out);

}  // namespace gpuimg::cpu
