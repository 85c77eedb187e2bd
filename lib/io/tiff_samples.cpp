#include "io/tiff_samples.hpp"

#include <cstring>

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

float half_to_float(uint16_t half) {
  const int exponent = half >> 10 & 31;
  const int fraction = half & 1023;
  float magnitude = fraction == 0 ? HUGE_VALF : NAN;
  if (exponent < 31) {
    magnitude =
        std::ldexp(static_cast<float>(fraction + (exponent > 0 ? 1024 : 0)), std::max(exponent, 1) - 25);
  }
  return half >> 15 != 0 ? -magnitude : magnitude;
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
      : tiff_(tiff),
        layout_(layout),
        unpacker_(layout, levels),
        stored_row_bytes_(divide_up(
            layout.block_width * (layout.is_planar ? 1 : layout.shape.channels) * layout.bits, 8)) {}

  // Fills the part of `plane` that the strip or tile at (x, y) covers.
  void read(uint32_t block, const View &plane, int64_t x, int64_t y) {
    View part = plane;
    part.offset += x * plane.x_stride + y * plane.y_stride;
    part.width = std::min(layout_.block_width, plane.width - x);
    part.height = std::min(layout_.block_height, plane.height - y);
    if (!layout_.is_tiled && part.has_packed_rows() && unpacker_.is_plain_copy()) {
      decode(block, part.at(0, 0), part.height);
      return;
    }
    const int64_t rows = layout_.is_tiled ? layout_.block_height : part.height;
    auto *stored = stored_.reserve<uint8_t>(stored_row_bytes_ * rows);
    decode(block, stored, rows);
    const View &target = part.has_packed_rows() ? part : unpacked_.reshape(part);
    for (int64_t row = 0; row < part.height; ++row) {
      unpacker_.unpack(stored + row * stored_row_bytes_, target.at<uint8_t>(0, row),
                       part.width * part.channels);
    }
    if (!part.has_packed_rows()) {
      copy_samples(target, part);
    }
  }

 private:
  void decode(uint32_t block, void *target, int64_t rows) {
    const auto bytes = static_cast<tmsize_t>(stored_row_bytes_ * rows);
    // libtiff would read an uncompressed block from wherever its offset points, even if it has no bytes.
    if (TIFFGetStrileByteCount(tiff_, block) == 0 || TIFFGetStrileOffset(tiff_, block) == 0) {
      fail(GPUIMG_ERROR_FORMAT, "part of the page has no data; the file is unfinished or damaged");
    }
    tiff_.check((layout_.is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff_, block, target,
                                                                                bytes) == bytes);
  }

  TiffHandle &tiff_;
  const TiffLayout &layout_;
  RowUnpacker unpacker_;
  int64_t stored_row_bytes_;
  Buffer stored_;
  Image unpacked_;
};

}  // namespace

TiffLayout read_tiff_layout(const TiffHandle &tiff, const InputFile &file) {
  const int compression = tiff.field<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  if (TIFFIsCODECConfigured(compression) == 0) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "this system's libtiff lacks compression scheme ", compression,
         "; save the file with LZW, Deflate or none");
  }
  TiffLayout layout;
  View &shape = layout.shape;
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
  shape = shape.packed_at(nullptr);
  return layout;
}

Image read_tiff_samples(TiffHandle &tiff, const TiffLayout &layout, const LevelTable &levels) {
  Image image(layout.shape);
  const View &page = image.view();
  BlockReader reader(tiff, layout, levels);
  tiff.begin_decoding();
  uint32_t block = 0;
  for (int64_t plane = 0; plane < (layout.is_planar ? page.channels : 1); ++plane) {
    for (int64_t y = 0; y < page.height; y += layout.block_height) {
      for (int64_t x = 0; x < page.width; x += layout.block_width) {
        reader.read(block++, layout.is_planar ? page.channel(plane) : page, x, y);
      }
    }
  }
  return image;
}

}  // namespace gpuimg
