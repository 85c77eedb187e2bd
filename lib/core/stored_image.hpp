#pragma once

#include <cstdint>
#include <vector>

namespace gpuimg {

// An image as one compressed stream, such as a PDF holds.
struct StoredImage {
  enum class Codec { jpeg, group4, jpeg2000 };

  Codec codec = Codec::jpeg;
  std::vector<uint8_t> bytes;  // Group 4: the first bit is a byte's highest, and rows are not padded
  int64_t width = 0;           // as stored, before `orientation`
  int64_t height = 0;
  int64_t channels = 1;   // JPEG: 1, 3 or 4 (CMYK)
  bool inverted = false;  // Group 4: the code's white runs show as black. CMYK: 255 is no ink.
  int orientation = 1;    // as TIFF's and Exif's, 1 to 8: what makes it upright
  double x_dpi = 0;       // as stored; 0 when unknown
  double y_dpi = 0;
};

}  // namespace gpuimg
