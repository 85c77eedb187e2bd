#include "ocr/output/embedded_image.hpp"

#include "io/formats/group4.hpp"
#include "io/pdf/object_writer.hpp"
#include "ocr/output/bare_photo.hpp"
#include "ocr/page_image.hpp"

namespace gpuimg {
namespace {

std::string image_entries(int64_t width, int64_t height, int64_t channels, int64_t bits) {
  return join("/Type/XObject/Subtype/Image/Width ", width, "/Height ", height, "/BitsPerComponent ", bits,
              "/ColorSpace/Device",
              channels == 1   ? "Gray"
              : channels == 3 ? "RGB"
                              : "CMYK");
}

std::string entries_of(const StoredImage &stored) {
  if (stored.codec == StoredImage::Codec::jpeg2000) {
    // Its colours and depth are in the stream.
    return join("/Type/XObject/Subtype/Image/Width ", stored.width, "/Height ", stored.height,
                "/Filter/JPXDecode");
  }
  if (stored.codec == StoredImage::Codec::jpeg) {
    return join(image_entries(stored.width, stored.height, stored.channels, 8), "/Filter/DCTDecode",
                stored.inverted ? "/Decode[1 0 1 0 1 0 1 0]" : "");
  }
  return join(image_entries(stored.width, stored.height, 1, 1),
              "/Filter/CCITTFaxDecode/DecodeParms<</K -1/Columns ", stored.width, "/Rows ", stored.height,
              stored.inverted ? "/BlackIs1 true>>" : ">>");
}

EmbeddedImage pass_through(StoredImage stored) {
  remove_metadata(stored);
  const std::string entries = entries_of(stored);
  View upright{.width = stored.width, .height = stored.height, .x_dpi = stored.x_dpi, .y_dpi = stored.y_dpi};
  if (stored.orientation >= 5) {
    std::swap(upright.width, upright.height);
    std::swap(upright.x_dpi, upright.y_dpi);
  }
  return {
      .colour = {entries, std::move(stored.bytes)}, .orientation = stored.orientation, .upright = upright};
}

// Some of a packed page's channels, as big-endian bytes less those of the row above: PNG's "up" filter.
EmbeddedImage::Stream pack_channels(const View &page, int64_t first, int64_t count) {
  constexpr char kUp = 2;
  const int64_t size = sample_size(page.type);
  const int64_t row_bytes = page.width * count * size;
  std::string rows(page.height * (1 + row_bytes), kUp);
  std::vector<uint8_t> above(row_bytes);
  std::vector<uint8_t> row(row_bytes);
  for (int64_t y = 0; y < page.height; ++y) {
    if (size == 1 && count == page.channels) {
      std::copy_n(page.at<uint8_t>(0, y), row_bytes, row.begin());
    } else {
      for (int64_t i = 0; i < page.width * count; ++i) {
        const int64_t at = i / count * page.channels + first + i % count;
        const int sample = size == 1 ? page.at<uint8_t>(0, y)[at] : page.at<uint16_t>(0, y)[at];
        row[i * size] = sample >> 8;
        row[i * size + size - 1] = sample;
      }
    }
    std::transform(row.begin(), row.end(), above.begin(), rows.data() + y * (1 + row_bytes) + 1,
                   std::minus());
    std::swap(row, above);
  }
  return {join(image_entries(page.width, page.height, count, 8 * size), kDeflated,
               "/DecodeParms<</Predictor 12/Colors ", count, "/BitsPerComponent ", 8 * size, "/Columns ",
               page.width, ">>"),
          deflate_bytes(rows, true)};
}

EmbeddedImage pack(Image image) {
  const SampleType type = image.view().type;
  if (type != SampleType::u8 && type != SampleType::u16) {
    image = to_16_bit(image.view());
  }
  const View &page = image.view();
  EmbeddedImage embedded{.colour = pack_channels(page, 0, page.colour_channels()),
                         .upright = page.packed_at(nullptr),
                         .has_lost_depth = sample_size(type) > 2};
  if (page.has_alpha) {
    embedded.opacity = pack_channels(page, page.colour_channels(), 1);
  }
  return embedded;
}

}  // namespace

EmbeddedImage embed_image(const PageSource &source, int64_t page, bool is_sound) {
  if (std::optional<StoredImage> stored = is_sound ? source.read_stored(page) : std::nullopt) {
    return pass_through(std::move(*stored));
  }
  if (const std::optional<Bitmap> bitmap = source.read_bitmap(page)) {
    return pass_through(encode_group4(*bitmap));
  }
  return pack(read_grey_or_rgb(source, page));
}

}  // namespace gpuimg
