// The pixels of a PDF page that has an `image`, as they are stored.
#pragma once

#include "core/bitmap.hpp"
#include "core/image.hpp"
#include "interface/pdf_file.hpp"
#include "io/files/input_file.hpp"

namespace gpuimg {

bool is_bilevel(const PdfImage &image);

// `grey` is as for Decoder::decode.
Image decode_pdf_image(PdfFile &pdf, int64_t page, const InputFile &file, bool grey);
// For a bilevel one.
Bitmap decode_pdf_bitmap(PdfFile &pdf, int64_t page, const InputFile &file);

}  // namespace gpuimg
