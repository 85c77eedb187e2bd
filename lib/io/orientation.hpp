#pragma once

#include <span>

#include "core/image.hpp"

namespace gpuimg {

// The Orientation tag of an Exif block, which starts with its byte order mark; 1 (upright) if it has none.
int exif_orientation(std::span<const uint8_t> exif);

// Turns a stored page as TIFF's and Exif's Orientation, 1 to 8, says.
Image make_upright(Image stored, int orientation);

}  // namespace gpuimg
