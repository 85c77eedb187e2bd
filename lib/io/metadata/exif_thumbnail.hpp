#pragma once

#include <span>

namespace gpuimg {

// Unlinks the thumbnail of an Exif block and overwrites it with zeros. Nothing else moves, so the offsets in
// a maker's notes stay valid. The block may have its "Exif" preface.
void erase_exif_thumbnail(std::span<char> exif);

}  // namespace gpuimg
