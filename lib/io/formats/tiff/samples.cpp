#include "io/formats/tiff/samples.hpp"

#include <cstring>

#include "core/byte_order.hpp"
#include "io/bilevel.hpp"
#include "io/formats/group4_rows.hpp"
#include "io/formats/half_float.hpp"
#include "io/formats/tiff/deflate.hpp"

namespace gpuimg {
namespace {

constexpr int64_t kMaxSamplesPerPixel = 4096;

SampleType sample_type_of(int format, int bits) {
  const bool is_unsigned = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID;
  if (is_unsigned && bits >= 1 && (bits <= 16 || bits == 32)) {
    return bits <= 8 ? SampleType::u8 : bits <= 16 ? SampleType::u16 : SampleType::u32;
  }
  if (format == SAMPLEFORMAT_INT && (bits == 8 || bits == 16 || bits == 32)) {
    return bits == 8 ? SampleType::i8 : bits == 16 ? SampleType::i16 : SampleType::i32;
  }
  if (format == SAMPLEFORMAT_IEEEFP && (bits == 16 || bits == 32 || bits == 64)) {
    return bits == 64 ? SampleType::f64 : SampleType::f32;
  }
  const char *kind = format > SAMPLEFORMAT_VOID      ? "complex"
                     : format == SAMPLEFORMAT_IEEEFP ? "float"
                                                     : "integer";
  fail(GPUIMG_ERROR_UNSUPPORTED, bits, "-bit ", kind,
       " samples cannot be read; convert them to 32-bit float");
}

// The most bytes that one stored byte can stand for.
double best_ratio(int compression, int64_t width) {
  switch (compression) {
    case COMPRESSION_NONE:
      return 2.7;  // not 1, for subsampled YCbCr
    case COMPRESSION_PACKBITS:
      return 256;
    case COMPRESSION_LZW:
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
    case COMPRESSION_JPEG:
      return 4096;
    case COMPRESSION_CCITTFAX3:
    case COMPRESSION_CCITTFAX4:
      return static_cast<double>(std::min<int64_t>(width + 8, 1 << 17));  // a bit for each row
    default:
      return 1 << 17;
  }
}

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

bool has_reversed_bits(const TiffHandle &tiff) {
  return tiff.field<uint16_t>(TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) != FILLORDER_MSB2LSB;
}

// libtiff would read an uncompressed block from wherever its offset points, even if it has no bytes.
void check_has_data(const TiffHandle &tiff, uint32_t block) {
  if (TIFFGetStrileByteCount(tiff, block) == 0 || TIFFGetStrileOffset(tiff, block) == 0) {
    fail(GPUIMG_ERROR_FORMAT, "part of the page has no data; the file is unfinished or damaged");
  }
}

// GDAL's sparse files store no block that holds only the no-data value.
bool is_left_out(const TiffHandle &tiff, uint32_t block) {
  int failed = 0;
  return TIFFGetStrileByteCountWithErr(tiff, block, &failed) == 0 && failed == 0 &&
         TIFFGetStrileOffsetWithErr(tiff, block, &failed) == 0 && failed == 0;
}

void fill(const View &part, double value) {
  const std::vector<double> row(part.width, value);
  for (int64_t y = 0; y < part.height; ++y) {
    for (int64_t channel = 0; channel < part.channels; ++channel) {
      write_row(row.data(), part.channel(channel), y);
    }
  }
}

// Widens rows of stored samples to whole bytes, or half floats to floats.
class RowUnpacker {
 public:
  RowUnpacker(const TiffLayout &layout, const LevelTable &levels)
      : bits_(layout.bits), type_(layout.shape.type), levels_(levels) {
    for (int byte = 0; byte < 256 && bits_ == 1; ++byte) {
      for (int bit = 0; bit < 8; ++bit) {
        octets_[byte][bit] = levels[byte >> (7 - bit) & 1];
      }
    }
  }

  [[nodiscard]] bool is_plain_copy() const { return bits_ == 8 * sample_size(type_); }

  void unpack(const uint8_t *in, uint8_t *out, int64_t count) const {
    if (is_plain_copy()) {
      std::memcpy(out, in, count * sample_size(type_));
    } else if (bits_ == 1) {
      unpack_bilevel(in, out, count);
    } else if (type_ == SampleType::f32) {
      const auto *halves = reinterpret_cast<const uint16_t *>(in);
      std::transform(halves, halves + count, reinterpret_cast<float *>(out), half_to_float);
    } else if (type_ == SampleType::u8) {
      unpack_bits(in, count, [&](int64_t i, uint32_t value) { out[i] = levels_[value]; });
    } else {
      unpack_bits(in, count,
                  [&](int64_t i, uint32_t value) { reinterpret_cast<uint16_t *>(out)[i] = value; });
    }
  }

 private:
  void unpack_bilevel(const uint8_t *in, uint8_t *out, int64_t count) const {
    const int64_t whole = count / 8;
    for (int64_t i = 0; i < whole; ++i) {
      std::memcpy(out + 8 * i, octets_[in[i]].data(), 8);
    }
    if (count % 8 != 0) {
      std::memcpy(out + 8 * whole, octets_[in[whole]].data(), count % 8);
    }
  }

  template <class Store>
  void unpack_bits(const uint8_t *in, int64_t count, const Store &store) const {
    uint32_t window = 0;
    int held = 0;
    for (int64_t i = 0; i < count; ++i) {
      for (; held < bits_; held += 8) {
        window = window << 8 | *in++;
      }
      held -= bits_;
      store(i, window >> held & ((1U << bits_) - 1));
    }
  }

  int bits_;
  SampleType type_;
  const LevelTable &levels_;
  std::array<std::array<uint8_t, 8>, 256> octets_{};  // the eight samples of each bilevel byte
};

class BlockReader {
 public:
  BlockReader(TiffHandle &tiff, const TiffLayout &layout, const LevelTable &levels)
      : tiff_(tiff), layout_(layout), unpacker_(layout, levels), stored_row_bytes_(layout.block_row_bytes()) {
    if (is_deflated(layout)) {
      inflater_.emplace(tiff, layout);
    }
  }

  // Whether some rows of a block can be had without the others.
  [[nodiscard]] bool can_skip_rows() const {
    return layout_.compression == COMPRESSION_NONE && !has_reversed_bits(tiff_);
  }

  void read_band(int64_t first_row, const View &rows) {
    const int64_t height = layout_.block_height;
    const int64_t across = divide_up(rows.width, layout_.block_width);
    const int64_t down = divide_up(layout_.shape.height, height);
    const int64_t end = first_row + rows.height;
    tiff_.begin_decoding();
    for (int64_t plane = 0; plane < (layout_.is_planar ? rows.channels : 1); ++plane) {
      for (int64_t y = first_row; y < end; y += height - y % height) {
        for (int64_t column = 0; column < across; ++column) {
          View part = layout_.is_planar ? rows.channel(plane) : rows;
          const int64_t x = column * layout_.block_width;
          part.offset += x * part.x_stride + (y - first_row) * part.y_stride;
          part.width = std::min(layout_.block_width, rows.width - x);
          part.height = std::min(height - y % height, end - y);
          read((plane * down + y / height) * across + column, y, part);
        }
      }
    }
  }

 private:
  // Fills `part`, which starts at row `y` of the page and lies within the strip or tile.
  void read(uint32_t block, int64_t y, const View &part) {
    if (layout_.no_data && is_left_out(tiff_, block)) {
      fill(part, *layout_.no_data);
      return;
    }
    const int64_t above = y % layout_.block_height;
    const int64_t block_rows = layout_.is_tiled
                                   ? layout_.block_height
                                   : std::min(layout_.block_height, layout_.shape.height - y + above);
    const int64_t skipped = can_skip_rows() ? above : 0;
    const int64_t rows = can_skip_rows() ? part.height : block_rows;
    if (!layout_.is_tiled && rows == part.height && part.is_packed() && unpacker_.is_plain_copy()) {
      decode(block, skipped, rows, part.at(0, 0));
      return;
    }
    tiff_.input().check_memory(stored_row_bytes_ * rows);
    auto *stored = stored_.reserve<uint8_t>(stored_row_bytes_ * rows);
    decode(block, skipped, rows, stored);
    const View &target = part.has_packed_rows() ? part : unpacked_.reshape(part);
    for (int64_t row = 0; row < part.height; ++row) {
      unpacker_.unpack(stored + (above - skipped + row) * stored_row_bytes_, target.at<uint8_t>(0, row),
                       part.width * part.channels);
    }
    if (!part.has_packed_rows()) {
      copy_samples(target, part);
    }
  }

  void decode(uint32_t block, int64_t skipped, int64_t rows, void *target) {
    const auto bytes = static_cast<tmsize_t>(stored_row_bytes_ * rows);
    check_has_data(tiff_, block);
    if (inflater_) {
      inflater_->read(block, rows, target);
      return;
    }
    if (!can_skip_rows()) {
      tiff_.check((layout_.is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff_, block, target,
                                                                                  bytes) == bytes);
      return;
    }
    tiff_.read_block(block, skipped * stored_row_bytes_, target, bytes);
    if (TIFFIsByteSwapped(tiff_) != 0 && layout_.bits % 8 == 0) {
      swap_bytes(target, bytes, layout_.bits / 8);
    }
  }

  TiffHandle &tiff_;
  const TiffLayout &layout_;
  RowUnpacker unpacker_;
  int64_t stored_row_bytes_;
  std::optional<TiffInflater> inflater_;
  Buffer stored_;
  Image unpacked_;
};

// Nothing if the data is unusual or damaged.
std::optional<Bitmap> read_group4(const TiffHandle &tiff, const TiffLayout &layout) {
  Group4Rows decoder(layout.shape.width, layout.photometric == PHOTOMETRIC_MINISBLACK);
  int64_t room = tiff.input().size();  // strips that overlap could take quadratic time
  return bitmap_by_rows(layout.shape, [&](int64_t y, uint64_t *row) {
    if (y % layout.block_height == 0) {
      const auto strip = static_cast<uint32_t>(y / layout.block_height);
      if (TIFFGetStrileByteCount(tiff, strip) > static_cast<uint64_t>(room)) {
        return false;
      }
      room -= static_cast<int64_t>(TIFFGetStrileByteCount(tiff, strip));
      decoder.start(read_stored_strip(tiff, strip));
    }
    return decoder.read(row);
  });
}

Bitmap read_deflated_bitmap(const TiffHandle &tiff, const TiffLayout &layout) {
  TiffInflater inflater(tiff, layout);
  const int64_t height = layout.block_height;
  const int64_t row_bytes = layout.block_row_bytes();
  Buffer buffer;
  auto *strip = buffer.reserve<uint8_t>(height * row_bytes);
  return *bitmap_by_rows(layout.shape, [&](int64_t y, uint64_t *row) {
    if (y % height == 0) {
      inflater.read(y / height, std::min(height, layout.shape.height - y), strip);
    }
    std::memcpy(row, strip + y % height * row_bytes, row_bytes);
    adopt_stored_row(row, layout.shape.width, layout.photometric == PHOTOMETRIC_MINISWHITE);
    return true;
  });
}

}  // namespace

std::vector<int64_t> TiffLayout::blocks_of_rows(int64_t first_row, int64_t count) const {
  const int64_t begin = first_row / block_height * blocks_across();
  const int64_t end = divide_up(first_row + count, block_height) * blocks_across();
  std::vector<int64_t> blocks;
  for (int64_t plane_start = 0; plane_start < block_count(); plane_start += blocks_per_plane()) {
    for (int64_t block = begin; block < end; ++block) {
      blocks.push_back(plane_start + block);
    }
  }
  return blocks;
}

int tiff_sample_format(SampleType type) {
  return visit_sample_type(type, [](auto zero) {
    using T = decltype(zero);
    return std::is_floating_point_v<T> ? SAMPLEFORMAT_IEEEFP
           : std::is_signed_v<T>       ? SAMPLEFORMAT_INT
                                       : SAMPLEFORMAT_UINT;
  });
}

TiffLayout read_tiff_layout(const TiffHandle &tiff, const InputFile &file) {
  const int compression = tiff.field<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  if (TIFFIsCODECConfigured(compression) == 0) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "this system's libtiff lacks compression scheme ", compression,
         "; save the file with LZW, Deflate or none");
  }
  TiffLayout layout;
  View &shape = layout.shape;
  layout.compression = compression;
  layout.predictor =
      has_predictors(compression) ? tiff.field<uint16_t>(TIFFTAG_PREDICTOR, PREDICTOR_NONE) : PREDICTOR_NONE;
  layout.bits = tiff.field<uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
  shape.type = sample_type_of(tiff.field<uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT), layout.bits);
  shape.width = tiff.field<uint32_t>(TIFFTAG_IMAGEWIDTH, 0);
  shape.height = tiff.field<uint32_t>(TIFFTAG_IMAGELENGTH, 0);
  shape.channels = tiff.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  if (shape.channels > kMaxSamplesPerPixel || tiff.field<uint32_t>(TIFFTAG_IMAGEDEPTH, 1) > 1) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "the page is a volume in itself; save it with one page for each slice");
  }
  layout.is_planar = tiff.field<uint16_t>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
  layout.is_tiled = TIFFIsTiled(tiff) != 0;
  layout.block_width = layout.is_tiled ? tiff.field<uint32_t>(TIFFTAG_TILEWIDTH, 0) : shape.width;
  layout.block_height = layout.is_tiled
                            ? tiff.field<uint32_t>(TIFFTAG_TILELENGTH, 0)
                            : std::min<int64_t>(tiff.field(TIFFTAG_ROWSPERSTRIP, UINT32_MAX), shape.height);
  const double pixel_bytes = static_cast<double>(shape.channels * layout.bits) / 8;
  for (const auto &[width, height] :
       {std::pair{shape.width, shape.height}, std::pair{layout.block_width, layout.block_height}}) {
    file.check_claim(pixel_bytes * static_cast<double>(width) * static_cast<double>(height),
                     best_ratio(compression, width), width, height);
  }
  layout.photometric = tiff.field<uint16_t>(
      TIFFTAG_PHOTOMETRIC, layout.bits == 1 ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK);
  layout.orientation = tiff.field<uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
  const int extra = shape.channels > 1 ? last_extra_sample(tiff) : EXTRASAMPLE_UNSPECIFIED;
  layout.is_premultiplied = extra == EXTRASAMPLE_ASSOCALPHA;
  shape.has_alpha = extra != EXTRASAMPLE_UNSPECIFIED;
  read_resolution(tiff, shape);
  shape = shape.packed_at(nullptr);
  return layout;
}

Image read_tiff_samples(TiffHandle &tiff, const TiffLayout &layout, const LevelTable &levels) {
  Image image(layout.shape);
  BlockReader(tiff, layout, levels).read_band(0, image.view());
  return image;
}

bool read_tiff_rows(TiffHandle &tiff, const TiffLayout &layout, const LevelTable &levels, int64_t first_row,
                    const View &rows) {
  BlockReader reader(tiff, layout, levels);
  if (!reader.can_skip_rows() && layout.block_height >= layout.shape.height &&
      rows.height < layout.shape.height) {
    return false;
  }
  reader.read_band(first_row, rows);
  return true;
}

Bitmap read_tiff_bitmap(TiffHandle &tiff, const TiffLayout &layout) {
  if (layout.compression == COMPRESSION_CCITTFAX4 && layout.shape.width <= Group4Rows::kWidest) {
    if (std::optional<Bitmap> bitmap = read_group4(tiff, layout)) {
      return std::move(*bitmap);
    }
  }
  if (is_deflated(layout)) {
    return read_deflated_bitmap(tiff, layout);
  }
  tiff.begin_decoding();
  return *bitmap_by_rows(layout.shape, [&](int64_t y, uint64_t *row) {
    if (y % layout.block_height == 0) {
      check_has_data(tiff, y / layout.block_height);
    }
    tiff.check(TIFFReadScanline(tiff, row, y, 0) > 0);
    adopt_stored_row(row, layout.shape.width, layout.photometric == PHOTOMETRIC_MINISWHITE);
    return true;
  });
}

std::vector<uint8_t> read_stored_strip(const TiffHandle &tiff, uint32_t strip, int64_t most) {
  check_has_data(tiff, strip);
  const auto size = static_cast<int64_t>(
      std::min<uint64_t>(TIFFGetStrileByteCount(tiff, strip), std::min(most, tiff.input().size())));
  tiff.input().check_memory(size);
  std::vector<uint8_t> bytes(size);
  tiff.read_block(strip, 0, bytes.data(), size);
  if (has_reversed_bits(tiff)) {
    TIFFReverseBits(bytes.data(), static_cast<tmsize_t>(size));
  }
  return bytes;
}

}  // namespace gpuimg
