#pragma once

#include <string_view>

#include "core/image.hpp"

namespace gpuimg {

// The Orientation tag of an Exif block, with or without its "Exif" preface; 1 (upright) if it has none.
int exif_orientation(std::string_view exif);

// TIFF's and Exif's Orientation is 1 to 8. Other values count as upright.
constexpr bool is_upright(int orientation) {
  return orientation < 2 || orientation > 8;
}

// The same samples, seen as the orientation says.
View upright_view(View stored, int orientation);
Image make_upright(Image stored, int orientation);

// The reverse: how a file with that orientation stores an upright page.
View stored_shape(const View &upright, int orientation);
Image as_stored(const View &upright, int orientation);

}  // namespace gpuimg
