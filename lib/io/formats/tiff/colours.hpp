// Turns a TIFF page's samples into grey or RGB.
#pragma once

#include "io/formats/tiff/samples.hpp"

namespace gpuimg {

// Of what read_tiff_colours gives.
View tiff_colour_shape(const TiffHandle &tiff, const TiffLayout &layout);

// Of a page with a palette, as FileMetadata::colour_table.
std::vector<uint16_t> read_tiff_colour_table(const TiffHandle &tiff, const TiffLayout &layout);

// With straight alpha, but not yet upright.
Image read_tiff_colours(TiffHandle &tiff, const TiffLayout &layout);

// As read_tiff_rows; also false if the colours need converting.
bool read_tiff_colour_rows(TiffHandle &tiff, const TiffLayout &layout, int64_t first_row, const View &rows);

}  // namespace gpuimg
