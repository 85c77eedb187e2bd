// libtiff has the encoder, and the decoder of unusual streams, but only for TIFF files; so each is wrapped in
// one.
#include "io/formats/group4.hpp"

#include "io/bilevel.hpp"
#include "io/format.hpp"
#include "io/formats/tiff/handle.hpp"

namespace gpuimg {
namespace {

// `write_strip` is TIFFWriteRawStrip for a stream, or TIFFWriteEncodedStrip for rows.
InputFile wrap(const StoredImage &shape, const std::vector<uint8_t> &strip,
               decltype(&TIFFWriteRawStrip) write_strip, const Limits &limits) {
  std::vector<uint8_t> bytes;
  {
    const TiffHandle tiff(bytes);
    tiff.set(TIFFTAG_IMAGEWIDTH, shape.width);
    tiff.set(TIFFTAG_IMAGELENGTH, shape.height);
    tiff.set(TIFFTAG_ROWSPERSTRIP, shape.height);
    tiff.set(TIFFTAG_BITSPERSAMPLE, 1);
    tiff.set(TIFFTAG_PHOTOMETRIC, shape.inverted ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_MINISWHITE);
    tiff.set(TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4);
    // Neither call changes bytes that are in the usual order of bits.
    tiff.check(write_strip(tiff, 0, const_cast<uint8_t *>(strip.data()), std::ssize(strip)) >= 0);
    tiff.check(TIFFWriteDirectory(tiff) != 0);
  }
  return {std::move(bytes), limits};
}

}  // namespace

Bitmap decode_group4(const StoredImage &stored, const Limits &limits) {
  if (std::min(stored.width, stored.height) < 1 || std::max(stored.width, stored.height) > kMaxSide ||
      stored.bytes.empty()) {
    fail(GPUIMG_ERROR_FORMAT, "the fax data is damaged: ", stored.bytes.size(), " bytes cannot hold ",
         stored.width, " x ", stored.height, " pixels");
  }
  const InputFile file = wrap(stored, stored.bytes, TIFFWriteRawStrip, limits);
  Bitmap bitmap = make_tiff_decoder(file)->decode_bitmap(file, 0).value();
  bitmap.x_dpi = stored.x_dpi;
  bitmap.y_dpi = stored.y_dpi;
  return bitmap;
}

StoredImage encode_group4(const Bitmap &bitmap) {
  const InputFile file = wrap({.width = bitmap.width, .height = bitmap.height}, stored_rows(bitmap),
                              TIFFWriteEncodedStrip, {.pixels = INT64_MAX});
  StoredImage stored = make_tiff_decoder(file)->stored(file, 0).value();
  stored.x_dpi = bitmap.x_dpi;
  stored.y_dpi = bitmap.y_dpi;
  return stored;
}

}  // namespace gpuimg
