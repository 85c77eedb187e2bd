// A photo's file may say where and by whom it was taken. Nobody expects that inside a PDF.
#pragma once

#include "core/stored_image.hpp"

namespace gpuimg {

// Removes Exif, XMP, IPTC, comments, thumbnails and appended files from a JPEG or JPEG 2000 stream. The
// pixels and the colour profile stay.
void remove_metadata(StoredImage &image);

}  // namespace gpuimg
