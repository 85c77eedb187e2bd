#include "io/pdf/image.hpp"

#include "io/bilevel.hpp"
#include "io/colour.hpp"
#include "io/format.hpp"
#include "io/formats/group4.hpp"
#include "io/metadata/orientation.hpp"
#include "io/pdf/raster.hpp"

namespace gpuimg {
namespace {

using Coding = PdfImage::Coding;

constexpr PdfImage::Colour kBlack = {0, 0, 0};
constexpr PdfImage::Colour kWhite = {255, 255, 255};

// Turns Exif segments into comments: within a PDF, a JPEG's orientation tag does not count.
void hide_exif(std::vector<uint8_t> &jpeg) {
  constexpr uint8_t kExif = 0xE1;
  constexpr uint8_t kComment = 0xFE;
  constexpr uint8_t kScan = 0xDA;
  for (size_t at = 2; at + 3 < jpeg.size() && jpeg[at] == 0xFF && jpeg[at + 1] != kScan;
       at += 2 + (jpeg[at + 2] << 8 | jpeg[at + 3])) {
    jpeg[at + 1] = jpeg[at + 1] == kExif ? kComment : jpeg[at + 1];
  }
}

Image decode_photograph(const PdfImage &image, std::vector<uint8_t> data, const Limits &limits, bool grey) {
  const bool is_jpeg = image.coding == Coding::jpeg;
  if (is_jpeg) {
    hide_exif(data);
  }
  const InputFile file(std::move(data), limits);
  Image decoded = (is_jpeg ? make_jpeg_decoder : make_jpeg2000_decoder)(file)->decode(
      file, 0, grey || !image.palette.empty());
  if (decoded.view().width != image.width || decoded.view().height != image.height) {
    fail(GPUIMG_ERROR_FORMAT, "the page's image has ", decoded.view().width, " x ", decoded.view().height,
         " pixels, but claims ", image.width, " x ", image.height, "; the PDF is damaged");
  }
  return decoded;
}

// `rows` are of `bits` a sample, the first in a byte's highest.
Image paint(const PdfImage &image, const uint8_t *rows, int64_t row_bytes, const InputFile &file) {
  const bool is_grey = std::all_of(
      image.palette.begin(), image.palette.end(),
      [](const PdfImage::Colour &colour) { return colour[0] == colour[1] && colour[1] == colour[2]; });
  const int64_t channels = is_grey ? 1 : 3;
  const int64_t bits = image.bits;
  Image painted =
      allocate_page(file, View::packed(nullptr, SampleType::u8, image.width, image.height, channels));
  for (int64_t y = 0; y < image.height; ++y) {
    const uint8_t *row = rows + y * row_bytes;
    auto *out = painted.view().at<uint8_t>(0, y);
    for (int64_t x = 0; x < image.width; ++x) {
      const int sample = (row[x * bits >> 3] >> (8 - bits - (x * bits & 7))) & ((1 << bits) - 1);
      for (int64_t c = 0; c < channels; ++c) {
        *out++ = image.palette[sample][c];
      }
    }
  }
  return painted;
}

Image adopt_samples(const PdfImage &image, const std::vector<uint8_t> &data, const InputFile &file) {
  const SampleType type = image.bits == 8 ? SampleType::u8 : SampleType::u16;
  Image adopted = allocate_page(file, View::packed(nullptr, type, image.width, image.height, image.channels));
  const View &view = adopted.view();
  if (type == SampleType::u8) {
    std::copy_n(data.begin(), view.slice_bytes(), view.at<uint8_t>(0, 0));
  } else {
    for (int64_t i = 0; i < view.slice_bytes() / 2; ++i) {
      view.at<uint16_t>(0, 0)[i] = data[2 * i] << 8 | data[2 * i + 1];
    }
  }
  return image.channels == 4 ? cmyk_to_rgb(view, false) : std::move(adopted);
}

Bitmap decode_fax(const PdfImage &image, std::vector<uint8_t> data, const Limits &limits, bool inverted) {
  return decode_group4({.codec = StoredImage::Codec::group4,
                        .bytes = std::move(data),
                        .width = image.width,
                        .height = image.height,
                        .inverted = inverted},
                       limits);
}

std::vector<uint8_t> read_data(PdfFile &pdf, int64_t page, const PdfImage &image, const InputFile &file) {
  file.check_memory(image.row_bytes() * image.height);
  return pdf.image_data(page);
}

bool is_bilevel(const PdfImage &image) {
  return image.palette == std::vector{kBlack, kWhite} || image.palette == std::vector{kWhite, kBlack};
}

Image decode_as_stored(PdfFile &pdf, int64_t page, const PdfImage &image, const InputFile &file, bool grey) {
  std::vector<uint8_t> data = read_data(pdf, page, image, file);
  if (image.coding == Coding::group4) {
    data = stored_rows(decode_fax(image, std::move(data), file.limits(), false));
  } else if (image.coding != Coding::samples) {
    Image decoded = decode_photograph(image, std::move(data), file.limits(), grey);
    const View &view = decoded.view();
    return image.palette.empty() || view.channels > 1
               ? std::move(decoded)
               : paint(image, view.at<uint8_t>(0, 0), view.row_bytes(), file);
  }
  return image.palette.empty() ? adopt_samples(image, data, file)
                               : paint(image, data.data(), image.row_bytes(), file);
}

Bitmap decode_bits(PdfFile &pdf, int64_t page, const PdfImage &image, const InputFile &file) {
  std::vector<uint8_t> data = read_data(pdf, page, image, file);
  const bool set_is_black = image.palette.at(1) == kBlack;
  return image.coding == Coding::group4
             ? decode_fax(image, std::move(data), file.limits(), !set_is_black)
             : bitmap_from_rows(data.data(), image.row_bytes(), image.width, image.height, set_is_black);
}

}  // namespace

Image decode_pdf_image(PdfFile &pdf, int64_t page, const InputFile &file, bool grey) {
  const PdfPage found = pdf.page(page);
  const PdfRaster raster = raster_of_image(found);
  Image image =
      make_upright(run_codec([&] { return decode_as_stored(pdf, page, found.image.value(), file, grey); }),
                   raster.orientation);
  View shape = image.view();
  shape.x_dpi = raster.x_dpi;
  shape.y_dpi = raster.y_dpi;
  image.reshape(shape);  // the size is the same, so the samples stay
  return image;
}

std::optional<Bitmap> decode_pdf_bitmap(PdfFile &pdf, int64_t page, const InputFile &file) {
  const PdfPage found = pdf.page(page);
  const PdfRaster raster = raster_of_image(found);
  if (!is_bilevel(found.image.value()) || !is_upright(raster.orientation)) {
    return std::nullopt;
  }
  try {
    Bitmap bitmap = run_codec([&] { return decode_bits(pdf, page, *found.image, file); });
    bitmap.x_dpi = raster.x_dpi;
    bitmap.y_dpi = raster.y_dpi;
    return bitmap;
  } catch (...) {
    if (!is_damage(current_failure())) {
      throw;
    }
    return std::nullopt;
  }
}

}  // namespace gpuimg
