#include "io/formats/tiff/colours.hpp"

#include <numeric>

#include "io/colour.hpp"
#include "io/formats/tiff/deflate.hpp"

namespace gpuimg {
namespace {

// Spreads samples of under 8 bits over 0 to 255.
LevelTable full_range_levels(int bits, bool inverted = false) {
  LevelTable levels{};
  const int top = (1 << std::min(bits, 8)) - 1;
  for (int value = 0; value <= top; ++value) {
    levels[inverted ? top - value : value] = spread(value, top);
  }
  return levels;
}

// Floats have no greatest value to count down from, and stay as they are.
Image read_min_is_white(TiffHandle &tiff, const TiffLayout &layout) {
  if (layout.bits < 8 && !layout.shape.has_alpha) {
    return read_tiff_samples(tiff, layout, full_range_levels(layout.bits, true));
  }
  Image image = read_tiff_samples(tiff, layout, full_range_levels(layout.bits));
  const View &page = image.view();
  visit_sample_type(page.type, [&](auto zero) {
    using T = decltype(zero);
    if constexpr (std::is_integral_v<T>) {
      const auto all_bits = static_cast<T>((int64_t{1} << std::max(layout.bits, 8)) - 1);
      T *pixel = page.at<T>(0, 0);
      for (int64_t i = 0; i < page.width * page.height; ++i, pixel += page.channels) {
        for (int64_t c = 0; c < page.colour_channels(); ++c) {
          pixel[c] ^= all_bits;
        }
      }
    }
  });
  return image;
}

struct Palette {
  std::array<uint16_t *, 3> maps{};
  bool is_grey = true;
  int shift = 0;  // some writers store 8-bit entries
};

Palette palette_of(const TiffHandle &tiff, const TiffLayout &layout) {
  if (layout.shape.channels != 1 ||
      (layout.shape.type != SampleType::u8 && layout.shape.type != SampleType::u16)) {
    fail(GPUIMG_ERROR_UNSUPPORTED,
         "a palette with alpha or with such samples cannot be read; convert it to RGB");
  }
  Palette palette;
  auto &maps = palette.maps;
  tiff.check(TIFFGetField(tiff, TIFFTAG_COLORMAP, maps.data(), &maps[1], &maps[2]) != 0);
  for (int i = 0; i < 1 << layout.bits; ++i) {
    palette.is_grey = palette.is_grey && maps[0][i] == maps[1][i] && maps[0][i] == maps[2][i];
    palette.shift = (maps[0][i] | maps[1][i] | maps[2][i]) > UINT8_MAX ? 8 : palette.shift;
  }
  return palette;
}

// Gives 8-bit RGB, or grey if the palette has only greys.
Image read_palette(TiffHandle &tiff, const TiffLayout &layout) {
  const Palette palette = palette_of(tiff, layout);
  LevelTable unchanged{};
  std::iota(unchanged.begin(), unchanged.end(), 0);
  const Image indices = read_tiff_samples(tiff, layout, unchanged);

  const View shape = tiff_colour_shape(tiff, layout);
  Image image(shape);
  const auto look_up = [&](const auto *index) {
    auto *out = image.view().at<uint8_t>(0, 0);
    for (int64_t i = 0; i < shape.width * shape.height; ++i) {
      for (int64_t c = 0; c < shape.channels; ++c) {
        *out++ = palette.maps[c][index[i]] >> palette.shift;
      }
    }
  };
  layout.bits <= 8 ? look_up(indices.view().at<uint8_t>(0, 0)) : look_up(indices.view().at<uint16_t>(0, 0));
  return image;
}

// The RGBA interface clears memory for a strip or tile before it finds that the data is far too short.
void try_large_block(TiffHandle &tiff, const TiffLayout &layout) {
  constexpr tmsize_t kLarge = 32 << 20;
  if (const tmsize_t bytes = layout.is_tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff); bytes > kLarge) {
    tiff.input().check_memory(bytes);
    Buffer block;
    const auto read = layout.is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    tiff.check(read(tiff, 0, block.reserve<uint8_t>(bytes), bytes) >= 0);
  }
}

// libtiff's RGBA interface knows subsampling, the coefficient tags and old-style JPEG.
Image read_ycbcr(TiffHandle &tiff, const TiffLayout &layout) {
  std::array<char, 1024> why{};
  const int64_t pixels = layout.shape.width * layout.shape.height;  // which it counts in 32 bits
  if (layout.shape.channels != 3 || layout.bits != 8 || pixels > INT32_MAX ||
      TIFFRGBAImageOK(tiff, why.data()) == 0) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "this kind of YCbCr cannot be read; convert it to RGB");
  }
  tiff.input().check_memory(4 * pixels + layout.shape.slice_bytes());
  if (is_deflated(layout)) {
    TiffInflater(tiff, layout).check_all();
  }
  tiff.begin_decoding();
  try_large_block(tiff, layout);
  Buffer buffer;
  auto *rgba = buffer.reserve<uint32_t>(pixels);
  // Asking for the stored orientation leaves the rows as they are.
  tiff.check(TIFFReadRGBAImageOriented(tiff, layout.shape.width, layout.shape.height, rgba,
                                       layout.orientation, 1) != 0);
  Image image(layout.shape);
  auto *out = image.view().at<uint8_t>(0, 0);
  for (int64_t i = 0; i < pixels; ++i) {
    *out++ = TIFFGetR(rgba[i]);
    *out++ = TIFFGetG(rgba[i]);
    *out++ = TIFFGetB(rgba[i]);
  }
  return image;
}

Image read_colours(TiffHandle &tiff, const TiffLayout &layout) {
  const auto read_plain = [&] { return read_tiff_samples(tiff, layout, full_range_levels(layout.bits)); };
  switch (layout.photometric) {
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_RGB:
      return read_plain();
    case PHOTOMETRIC_MINISWHITE:
      return read_min_is_white(tiff, layout);
    case PHOTOMETRIC_PALETTE:
      return read_palette(tiff, layout);
    case PHOTOMETRIC_YCBCR:
      if (layout.compression == COMPRESSION_JPEG && !layout.is_planar) {
        tiff.check(TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) != 0);
        return read_plain();
      }
      return layout.shape.channels == 1 ? read_plain() : read_ycbcr(tiff, layout);
    case PHOTOMETRIC_SEPARATED:
      if (tiff.field<uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK &&
          layout.shape.colour_channels() == 4 && (layout.bits <= 8 || layout.bits >= 16)) {
        return cmyk_to_rgb(read_plain().view(), false);
      }
      break;
    default:
      break;
  }
  fail(GPUIMG_ERROR_UNSUPPORTED, "the colour space (photometric interpretation ", layout.photometric,
       ") cannot be read; convert the file to grey or RGB");
}

}  // namespace

View tiff_colour_shape(const TiffHandle &tiff, const TiffLayout &layout) {
  View shape = layout.shape;
  if (layout.photometric == PHOTOMETRIC_PALETTE) {
    shape.type = SampleType::u8;
    shape.channels = palette_of(tiff, layout).is_grey ? 1 : 3;
  } else if (layout.photometric == PHOTOMETRIC_SEPARATED) {
    shape.channels = shape.has_alpha ? 4 : 3;
  }
  return shape.packed_at(nullptr);
}

std::vector<uint16_t> read_tiff_colour_table(const TiffHandle &tiff, const TiffLayout &layout) {
  const Palette palette = palette_of(tiff, layout);
  std::vector<uint16_t> table;
  for (const uint16_t *map : palette.maps) {
    std::transform(map, map + (1 << layout.bits), std::back_inserter(table),
                   [&](uint16_t level) { return palette.shift > 0 ? level : level * 257; });
  }
  return table;
}

Image read_tiff_colours(TiffHandle &tiff, const TiffLayout &layout) {
  Image image = read_colours(tiff, layout);
  if (layout.is_premultiplied) {
    unpremultiply(image.view());
  }
  return image;
}

bool read_tiff_colour_rows(TiffHandle &tiff, const TiffLayout &layout, int64_t first_row, const View &rows) {
  const bool is_plain = layout.photometric == PHOTOMETRIC_MINISBLACK || layout.photometric == PHOTOMETRIC_RGB;
  return is_plain && !layout.is_premultiplied &&
         read_tiff_rows(tiff, layout, full_range_levels(layout.bits), first_row, rows);
}

}  // namespace gpuimg
