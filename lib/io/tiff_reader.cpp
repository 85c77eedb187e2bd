// Finds a TIFF file's pages, and turns their samples into grey or RGB.
#include <charconv>
#include <numeric>

#include "io/colour.hpp"
#include "io/format.hpp"
#include "io/orientation.hpp"
#include "io/tiff_samples.hpp"

namespace gpuimg {
namespace {

void read_resolution(const TiffHandle &tiff, View &shape) {
  const int unit = tiff.field<uint16_t>(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
  const double per_inch = unit == RESUNIT_INCH ? 1 : unit == RESUNIT_CENTIMETER ? 2.54 : 0;
  const float x = tiff.field(TIFFTAG_XRESOLUTION, 0.0F);
  const float y = tiff.field(TIFFTAG_YRESOLUTION, x);
  if (std::isfinite(x) && std::isfinite(y) && x > 0 && y > 0) {
    shape.x_dpi = x * per_inch;
    shape.y_dpi = y * per_inch;
  }
}

int last_extra_sample(const TiffHandle &tiff) {
  uint16_t count = 0;
  uint16_t *kinds = nullptr;
  TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
  return count > 0 ? kinds[count - 1] : EXTRASAMPLE_UNSPECIFIED;
}

// Spreads samples of under 8 bits over 0 to 255.
LevelTable full_range_levels(int bits, bool inverted = false) {
  LevelTable levels{};
  const int top = (1 << std::min(bits, 8)) - 1;
  for (int value = 0; value <= top; ++value) {
    levels[inverted ? top - value : value] = (value * 255 + top / 2) / top;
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

// Gives 8-bit RGB, or grey if the palette has only greys.
Image read_palette(TiffHandle &tiff, const TiffLayout &layout) {
  std::array<uint16_t *, 3> maps{};
  if (layout.shape.channels != 1 ||
      (layout.shape.type != SampleType::u8 && layout.shape.type != SampleType::u16)) {
    fail(GPUIMG_ERROR_UNSUPPORTED,
         "a palette with alpha or with such samples cannot be read; convert it to RGB");
  }
  tiff.check(TIFFGetField(tiff, TIFFTAG_COLORMAP, maps.data(), &maps[1], &maps[2]) != 0);
  bool is_grey = true;
  int shift = 0;  // some writers store 8-bit entries
  for (int i = 0; i < 1 << layout.bits; ++i) {
    is_grey = is_grey && maps[0][i] == maps[1][i] && maps[0][i] == maps[2][i];
    shift = (maps[0][i] | maps[1][i] | maps[2][i]) > UINT8_MAX ? 8 : shift;
  }
  LevelTable unchanged{};
  std::iota(unchanged.begin(), unchanged.end(), 0);
  const Image indices = read_tiff_samples(tiff, layout, unchanged);

  View shape = layout.shape;
  shape.type = SampleType::u8;
  shape.channels = is_grey ? 1 : 3;
  Image image(shape);
  const auto look_up = [&](const auto *index) {
    auto *out = image.view().at<uint8_t>(0, 0);
    for (int64_t i = 0; i < shape.width * shape.height; ++i) {
      for (int64_t c = 0; c < shape.channels; ++c) {
        *out++ = maps[c][index[i]] >> shift;
      }
    }
  };
  layout.bits <= 8 ? look_up(indices.view().at<uint8_t>(0, 0)) : look_up(indices.view().at<uint16_t>(0, 0));
  return image;
}

// libtiff's RGBA interface knows subsampling, the coefficient tags and old-style JPEG.
Image read_ycbcr(TiffHandle &tiff, const TiffLayout &layout, int orientation) {
  std::array<char, 1024> why{};
  if (layout.shape.channels != 3 || layout.bits != 8 || TIFFRGBAImageOK(tiff, why.data()) == 0) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "this kind of YCbCr cannot be read; convert it to RGB");
  }
  const int64_t pixels = layout.shape.width * layout.shape.height;
  Buffer buffer;
  auto *rgba = buffer.reserve<uint32_t>(pixels);
  tiff.begin_decoding();
  // Asking for the stored orientation leaves the rows as they are.
  tiff.check(TIFFReadRGBAImageOriented(tiff, layout.shape.width, layout.shape.height, rgba, orientation, 1) !=
             0);
  Image image(layout.shape);
  auto *out = image.view().at<uint8_t>(0, 0);
  for (int64_t i = 0; i < pixels; ++i) {
    *out++ = TIFFGetR(rgba[i]);
    *out++ = TIFFGetG(rgba[i]);
    *out++ = TIFFGetB(rgba[i]);
  }
  return image;
}

Image read_colours(TiffHandle &tiff, const TiffLayout &layout, int orientation) {
  const int photometric = tiff.field<uint16_t>(
      TIFFTAG_PHOTOMETRIC, layout.bits == 1 ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK);
  const auto read_plain = [&] { return read_tiff_samples(tiff, layout, full_range_levels(layout.bits)); };
  switch (photometric) {
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_RGB:
      return read_plain();
    case PHOTOMETRIC_MINISWHITE:
      return read_min_is_white(tiff, layout);
    case PHOTOMETRIC_PALETTE:
      return read_palette(tiff, layout);
    case PHOTOMETRIC_YCBCR:
      if (tiff.field<uint16_t>(TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG && !layout.is_planar) {
        tiff.check(TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) != 0);
        return read_plain();
      }
      return layout.shape.channels == 1 ? read_plain() : read_ycbcr(tiff, layout, orientation);
    case PHOTOMETRIC_SEPARATED:
      if (tiff.field<uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK &&
          layout.shape.colour_channels() == 4 && (layout.bits <= 8 || layout.bits >= 16)) {
        return cmyk_to_rgb(read_plain().view(), false);
      }
      break;
    default:
      break;
  }
  fail(GPUIMG_ERROR_UNSUPPORTED, "the colour space (photometric interpretation ", photometric,
       ") cannot be read; convert the file to grey or RGB");
}

Image read_page(TiffHandle &tiff, const InputFile &file) {
  TiffLayout layout = read_tiff_layout(tiff, file);
  read_resolution(tiff, layout.shape);
  const int extra = layout.shape.channels > 1 ? last_extra_sample(tiff) : EXTRASAMPLE_UNSPECIFIED;
  layout.shape.has_alpha = extra != EXTRASAMPLE_UNSPECIFIED;
  const int orientation = tiff.field<uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
  Image image = read_colours(tiff, layout, orientation);
  if (extra == EXTRASAMPLE_ASSOCALPHA) {
    unpremultiply(image.view());
  }
  return make_upright(std::move(image), orientation);
}

// The product of the numbers that follow `key`, between commas; 0 without the key.
double product_after(std::string_view text, std::string_view key) {
  const size_t place = text.find(key);
  if (place == std::string_view::npos) {
    return 0;
  }
  double product = 1;
  const char *const end = text.data() + text.size();
  for (const char *next = text.data() + place + key.size();; next += 2) {
    uint32_t factor = 0;
    next = std::from_chars(next, end, factor).ptr;
    product *= factor;
    if (!std::string_view(next, end - next).starts_with(", ")) {
      return product;
    }
  }
}

// ImageJ, for stacks over 4 GB, and tifffile, on request, give tags to the first slice alone. The others lie
// right behind it, and only the description tells of them.
double described_slice_count(const TiffHandle &tiff) {
  const std::string_view description = tiff.field<const char *>(TIFFTAG_IMAGEDESCRIPTION, "");
  if (TIFFLastDirectory(tiff) == 0 ||
      tiff.field<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) != COMPRESSION_NONE) {
    return 1;
  }
  if (description.starts_with("ImageJ=")) {
    return product_after(description, "\nimages=");
  }
  if (description.find(R"("truncated": true)") != std::string_view::npos) {
    return product_after(description, R"("shape": [)") / tiff.field<uint32_t>(TIFFTAG_IMAGEWIDTH, 1) /
           tiff.field<uint32_t>(TIFFTAG_IMAGELENGTH, 1) / tiff.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  }
  return 1;
}

class TiffDecoder : public Decoder {
 public:
  explicit TiffDecoder(const InputFile &file) {
    const TiffHandle tiff(file, "rmcO");
    const uint64_t first = TIFFCurrentDirOffset(tiff);
    if (const double slices = described_slice_count(tiff); slices >= 2) {
      count_hidden_slices(tiff, file, to_sample<int32_t>(slices));
    }
    try {
      list_pages(tiff);
    } catch (...) {
      lost_tail_ = current_failure();
    }
    if (directories_.empty() && lost_tail_.status == GPUIMG_OK) {
      directories_.push_back(first);
    }
  }

  // Whatever follows a break in the chain of pages counts as one page, which cannot be read.
  [[nodiscard]] int64_t page_count() const override {
    return std::ssize(directories_) + hidden_slices_ + (lost_tail_.status != GPUIMG_OK ? 1 : 0);
  }

  [[nodiscard]] Image decode(const InputFile &file, int64_t page, bool /*grey*/) const override {
    if (page >= std::ssize(directories_) + hidden_slices_) {
      fail(lost_tail_.status, lost_tail_.message, "; any later pages are lost");
    }
    TiffHandle tiff(file, "rmch");
    tiff.check(TIFFSetSubDirectory(tiff, directories_[hidden_slices_ > 0 ? 0 : page]) != 0);
    tiff.shift_reads(page * slice_bytes_);
    return read_page(tiff, file);
  }

 private:
  void list_pages(const TiffHandle &tiff) {
    while (true) {
      if ((tiff.field<uint32_t>(TIFFTAG_SUBFILETYPE, 0) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) {
        directories_.push_back(TIFFCurrentDirOffset(tiff));
      }
      if (TIFFLastDirectory(tiff) != 0) {
        return;
      }
      tiff.check(TIFFReadDirectory(tiff) != 0);
    }
  }

  // A page that was cut out of a stack may keep the stack's description, but has no room for a second slice.
  void count_hidden_slices(const TiffHandle &tiff, const InputFile &file, int64_t claimed) {
    const TiffLayout layout = read_tiff_layout(tiff, file);
    slice_bytes_ =
        divide_up(layout.shape.width * layout.shape.channels * layout.bits, 8) * layout.shape.height;
    const int64_t room = file.size() / slice_bytes_;
    hidden_slices_ = room > 1 ? std::min(claimed - 1, room) : 0;
  }

  std::vector<uint64_t> directories_;
  int64_t hidden_slices_ = 0;
  int64_t slice_bytes_ = 0;
  Failure lost_tail_;
};

}  // namespace

std::unique_ptr<Decoder> make_tiff_decoder(const InputFile &file) {
  return std::make_unique<TiffDecoder>(file);
}

}  // namespace gpuimg
