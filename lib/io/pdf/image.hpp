// The pixels of a PDF page that has an `image`, taken from the file and turned as the page shows them.
#pragma once

#include "core/bitmap.hpp"
#include "core/image.hpp"
#include "interface/pdf_file.hpp"
#include "io/files/input_file.hpp"

namespace gpuimg {

// `grey` is as for Decoder::decode.
Image decode_pdf_image(PdfFile &pdf, int64_t page, const InputFile &file, bool grey);
// Nothing unless the image is black and white, upright and sound.
std::optional<Bitmap> decode_pdf_bitmap(PdfFile &pdf, int64_t page, const InputFile &file);

// Whether an image that failed in this way may still be drawn by Poppler, which forgives more.
inline bool is_damage(const Failure &failure) {
  return failure.status == GPUIMG_ERROR_FORMAT || failure.status == GPUIMG_ERROR_UNSUPPORTED;
}

}  // namespace gpuimg
