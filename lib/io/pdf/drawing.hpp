// Pages drawn by pdftoppm.
#pragma once

#include "core/image.hpp"
#include "io/files/input_file.hpp"
#include "io/pdf/poppler.hpp"
#include "io/pdf/raster.hpp"

namespace gpuimg {

// `raster` is that of the views' box.
PopplerTask drawing_task(const PdfPage &page, std::vector<PdfView> views, const PdfRaster &raster, bool grey);

// An image of the task's shape for each view.
std::vector<Image> draw(Poppler &poppler, PdfFile &pdf, const InputFile &file, const PopplerTask &task,
                        const Poppler::Forecast &forecast);

struct PdfPicture {
  Image image;
  Affine to_paper;
  std::string damage;  // why it had to be drawn
};

// A page's `image`. If it cannot be decoded, its place on the page is drawn, without the page's own text. If
// that shows nothing either, the error is the decoder's.
PdfPicture take_or_draw_image(Poppler &poppler, PdfFile &pdf, const InputFile &file, int64_t page, bool grey);

}  // namespace gpuimg
