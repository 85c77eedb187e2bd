#pragma once

#include <optional>

#include "core/bitmap.hpp"
#include "core/image.hpp"

namespace gpuimg::layout {

struct Thresholded {
  Bitmap ink;
  std::optional<Image> evened;  // the page under even light, if its light was not
};

// Splits 8-bit grey midway between the darkest and the lightest pixel nearby. Where those hardly differ there
// is no edge, and the area takes the colour that the nearest edge gives it.
Thresholded threshold(const View &page);

}  // namespace gpuimg::layout
