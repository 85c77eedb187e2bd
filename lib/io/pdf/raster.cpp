#include "io/pdf/raster.hpp"

namespace gpuimg {
namespace {

constexpr int kOrientations = 8;

// From the page's units to points from the top left corner of the page as it is shown.
Affine to_shown(const PdfPage &page) {
  const PdfRectangle &box = page.box;
  const std::array<Affine, 4> turns = {{{1, 0, -box.left, 0, -1, box.top},
                                        {0, 1, -box.bottom, 1, 0, -box.left},
                                        {-1, 0, box.right, 0, 1, -box.bottom},
                                        {0, -1, box.top, -1, 0, box.right}}};
  return turns.at(page.quarter_turns);
}

// An image that is placed askew stays so: reading text copes with that, and `to_paper` is exact.
PdfRaster raster_of_image(const PdfPage &page, const PdfImage &image) {
  const Affine stored_to_paper = image.placement * kFlippedSquare;
  const Affine shown = to_shown(page) * stored_to_paper;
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
  raster.x_dpi = kPointsPerInch / std::hypot(raster.to_paper.xx, raster.to_paper.yx);
  raster.y_dpi = kPointsPerInch / std::hypot(raster.to_paper.xy, raster.to_paper.yy);
  return raster;
}

// A scan's own resolution, unless that is so coarse that it is likely a background under finer things.
double rendering_dpi(const PdfPage &page, double width_inches, double height_inches) {
  constexpr double kUsualDpi = 300;
  constexpr double kLeastScanPixels = 3e6;
  constexpr double kMostPixels = 1e8;
  constexpr double kLongestSide = 32000;
  const double area = width_inches * height_inches;
  const double wanted = page.scan_dpi * page.scan_dpi * area >= kLeastScanPixels ? page.scan_dpi : kUsualDpi;
  const double dpi =
      std::min({wanted, std::sqrt(kMostPixels / area), kLongestSide / std::max(width_inches, height_inches)});
  return std::clamp(std::round(dpi * 10) / 10, 0.1, 1e4);  // which is exact as text
}

PdfRaster raster_of_rendering(const PdfPage &page) {
  double width = (page.box.right - page.box.left) / kPointsPerInch;
  double height = (page.box.top - page.box.bottom) / kPointsPerInch;
  if (page.quarter_turns % 2 == 1) {
    std::swap(width, height);
  }
  const double dpi = rendering_dpi(page, width, height);
  const auto pixels = [dpi](double inches) {
    return static_cast<int64_t>(std::min(std::ceil(inches * dpi), static_cast<double>(kMaxSide)));
  };
  return {
      .width = pixels(width),
      .height = pixels(height),
      .x_dpi = dpi,
      .y_dpi = dpi,
      .to_paper = inverse(to_shown(page)) * Affine{.xx = kPointsPerInch / dpi, .yy = kPointsPerInch / dpi}};
}

}  // namespace

PdfRaster raster_of(const PdfPage &page) {
  return page.image ? raster_of_image(page, *page.image) : raster_of_rendering(page);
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
