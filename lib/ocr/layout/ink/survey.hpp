// What the later steps need to know of every pixel, found in one pass: reading a page from memory takes
// longer than the sums do.
#pragma once

#include "core/bitmap.hpp"
#include "ocr/layout/ink/colour.hpp"

namespace gpuimg::layout {

// In grey levels. Stains, and the fringes of JPEG, differ less from the paper's hue.
constexpr int kLeastHue = 56;

struct ColourSurvey {
  Colour paper;
  Bitmap coloured;  // the pixels that are not dark, and have another hue than the paper
  Bitmap flat;
};

// Of an RGB page, whose luma it writes to `grey`.
ColourSurvey survey_colours(const View &page, const View &grey);

// The pixels that have about the colour of their right and lower neighbours.
Bitmap find_flat_pixels(const View &grey);

}  // namespace gpuimg::layout
