#pragma once

#include <optional>

#include "core/bitmap.hpp"
#include "core/image.hpp"
#include "ocr/layout/blobs.hpp"

namespace gpuimg::layout {

struct Thresholded {
  Bitmap ink;
  std::optional<Image> evened;  // the page under even light, if its light was not
};

// The median step from a pixel to the second next, in a sample: scaling and compression make nearer ones
// alike.
int noise_of(const View &page);

// Strokes under a pixel wide are pale, however black their ink.
enum class Print : uint8_t { usual, small };

// Splits 8-bit grey midway between the darkest and the lightest pixel nearby. Where those hardly differ there
// is no edge, and the area takes the colour that the nearest edge gives it.
Thresholded threshold(const View &page, Print print);
// The same ink, for a page whose light is even already.
Bitmap ink_of(const View &page, Print print);

// The blobs that a lower threshold finds in the parts of the page without `ink`.
std::vector<Blob> find_faint_blobs(const View &page, const Bitmap &ink);

}  // namespace gpuimg::layout
