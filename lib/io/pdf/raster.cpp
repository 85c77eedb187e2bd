#include "io/pdf/raster.hpp"

namespace gpuimg {
namespace {

constexpr int kOrientations = 8;

// From the page's units to the same units from the top left corner of `box` as it is shown.
Affine to_shown(const PdfPage &page, const PdfRectangle &box) {
  const std::array<Affine, 4> turns = {{{1, 0, -box.left, 0, -1, box.top},
                                        {0, 1, -box.bottom, 1, 0, -box.left},
                                        {-1, 0, box.right, 0, 1, -box.bottom},
                                        {0, -1, box.top, -1, 0, box.right}}};
  return turns.at(page.quarter_turns);
}

// The resolution of the page's scan. An image with few pixels is probably a background, and does not count.
double drawing_dpi(const PdfPage &page) {
  constexpr double kUsualDpi = 300;
  constexpr double kLeastScanPixels = 3e6;
  constexpr double kMostPixels = 1e8;
  constexpr double kLongestSide = 32000;
  const double area = page.box.area() / (page.units_per_inch * page.units_per_inch);
  const double wanted = page.scan_dpi * page.scan_dpi * area >= kLeastScanPixels ? page.scan_dpi : kUsualDpi;
  const double dpi = std::min(
      {wanted, std::sqrt(kMostPixels / area), kLongestSide * page.units_per_inch / page.box.longer_side()});
  return std::clamp(std::round(dpi * 10) / 10, 0.1, 1e4);
}

}  // namespace

// An image that is placed askew stays so: reading text copes with that, and `to_paper` is exact.
PdfRaster raster_of_image(const PdfPage &page) {
  const PdfImage &image = page.image.value();
  const Affine stored_to_paper = image.placement * kFlippedSquare;
  const Affine shown = to_shown(page, page.box) * stored_to_paper;
  const auto likeness = [&](int orientation) {
    const Affine square = upright_square(orientation);
    return square.xx * shown.xx + square.xy * shown.xy + square.yx * shown.yx + square.yy * shown.yy;
  };
  PdfRaster raster{.width = image.width, .height = image.height};
  for (int orientation = 2; orientation <= kOrientations; ++orientation) {
    raster.orientation =
        likeness(orientation) > likeness(raster.orientation) ? orientation : raster.orientation;
  }
  if (upright_square(raster.orientation).xx == 0) {
    std::swap(raster.width, raster.height);
  }
  raster.to_paper =
      stored_to_paper * inverse(upright_square(raster.orientation)) *
      Affine{.xx = 1 / static_cast<double>(raster.width), .yy = 1 / static_cast<double>(raster.height)};
  raster.x_dpi = page.units_per_inch / std::hypot(raster.to_paper.xx, raster.to_paper.yx);
  raster.y_dpi = page.units_per_inch / std::hypot(raster.to_paper.xy, raster.to_paper.yy);
  return raster;
}

PdfRaster raster_of_drawing(const PdfPage &page, const PdfRectangle &part, double x_dpi, double y_dpi) {
  const auto pixels = [&](double units, double dpi) {
    constexpr double kRoundingError = 1e-3;
    const double count = std::ceil(units / page.units_per_inch * dpi - kRoundingError);
    return static_cast<int64_t>(count > 1 ? std::min(count, static_cast<double>(kMaxSide)) : 1);
  };
  const bool is_sideways = page.quarter_turns % 2 == 1;
  return {.width = pixels(is_sideways ? part.height() : part.width(), x_dpi),
          .height = pixels(is_sideways ? part.width() : part.height(), y_dpi),
          .x_dpi = x_dpi,
          .y_dpi = y_dpi,
          .to_paper = inverse(to_shown(page, part)) *
                      Affine{.xx = page.units_per_inch / x_dpi, .yy = page.units_per_inch / y_dpi}};
}

PdfRaster raster_of(const PdfPage &page) {
  if (page.is_scan) {
    return raster_of_image(page);
  }
  const double dpi = drawing_dpi(page);
  return raster_of_drawing(page, page.box, dpi, dpi);
}

Affine upright_square(int orientation) {
  constexpr std::array<Affine, kOrientations> kSquares = {{{1, 0, 0, 0, 1, 0},
                                                           {-1, 0, 1, 0, 1, 0},
                                                           {-1, 0, 1, 0, -1, 1},
                                                           {1, 0, 0, 0, -1, 1},
                                                           {0, 1, 0, 1, 0, 0},
                                                           {0, -1, 1, 1, 0, 0},
                                                           {0, -1, 1, -1, 0, 1},
                                                           {0, 1, 0, -1, 0, 1}}};
  return kSquares.at(orientation >= 1 && orientation <= kOrientations ? orientation - 1 : 0);
}

}  // namespace gpuimg
