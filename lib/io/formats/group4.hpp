// CCITT Group 4 streams outside of TIFF files.
#pragma once

#include "core/bitmap.hpp"
#include "core/limits.hpp"
#include "core/stored_image.hpp"

namespace gpuimg {

// As stored: the orientation is not applied.
Bitmap decode_group4(const StoredImage &stored, const Limits &limits);
StoredImage encode_group4(const Bitmap &bitmap);

}  // namespace gpuimg
