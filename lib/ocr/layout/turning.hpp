#pragma once

#include "core/page_layout.hpp"

namespace gpuimg::layout {

// The size of a turned page, and where its points were before.
struct Turn {
  int64_t width = 0;
  int64_t height = 0;
  Affine to_old;
};

// Anticlockwise.
Turn quarter_turn(const View &shape, int quarter_turns);
// Makes level a line that falls by `slope` to the right.
Turn levelling_turn(const View &shape, double slope);

// No turn, but an enlargement by these factors.
Turn stretch(const View &shape, double across, double down);

// For quarter turns, which move whole pixels.
Bitmap turned(const Bitmap &page, const Turn &turn);
Image turned(const Image &page, const Turn &turn);

// For any turn: bilinear, with the page's edge repeated beyond it. `ink` is the page in black and white.
Image resampled(const Scan &page, const Bitmap &ink, const Turn &turn);

// For a stretch: bilinear.
Image stretched(const Scan &page, const Turn &turn);

}  // namespace gpuimg::layout
