#pragma once

#include "interface/pdf_file.hpp"

namespace gpuimg {

// The pixels that stand for a PDF page, upright as it is shown: a scan's image, or else a drawing.
struct PdfRaster {
  int64_t width = 0;
  int64_t height = 0;
  double x_dpi = 0;
  double y_dpi = 0;
  int orientation = 1;  // as Exif's: what makes the image upright
  Affine to_paper;      // from the pixels to the page's units
};

PdfRaster raster_of(const PdfPage &page);
// Of the page's `image`, whatever else the page shows.
PdfRaster raster_of_image(const PdfPage &page);
// Of a drawing of part of the page.
PdfRaster raster_of_drawing(const PdfPage &page, const PdfRectangle &part, double x_dpi, double y_dpi);

// Between the unit square of a PDF's image, which counts upwards, and one that counts rows.
constexpr Affine kFlippedSquare{.yy = -1, .y0 = 1};

// Where an Exif orientation puts the points of a unit square that counts rows.
Affine upright_square(int orientation);

}  // namespace gpuimg
