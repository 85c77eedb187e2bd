#include "io/formats/tiff/blocks.hpp"

#include "core/byte_order.hpp"

namespace gpuimg {
namespace {

// Fast levels: the usual ones would take several times as long as the work that made the samples.
void choose_level(const TiffHandle &tiff, int compression) {
  if (compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_DEFLATE) {
    tiff.set(TIFFTAG_ZIPQUALITY, 2);
  } else if (compression == COMPRESSION_ZSTD) {
    tiff.set(TIFFTAG_ZSTD_LEVEL, 3);
  } else if (compression == COMPRESSION_LZMA) {
    tiff.set(TIFFTAG_LZMAPRESET, 1);
  }
}

// libtiff compresses only into a file of its own, so blocks become the strips of one in memory.
void describe_blocks(const TiffHandle &tiff, const TiffLayout &layout, int64_t count) {
  tiff.set(TIFFTAG_IMAGEWIDTH, layout.block_width);
  tiff.set(TIFFTAG_IMAGELENGTH, layout.block_height * count);
  tiff.set(TIFFTAG_ROWSPERSTRIP, layout.block_height);
  tiff.set(TIFFTAG_SAMPLESPERPIXEL, layout.is_planar ? 1 : layout.shape.channels);
  tiff.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  tiff.set(TIFFTAG_BITSPERSAMPLE, layout.bits);
  tiff.set(TIFFTAG_SAMPLEFORMAT, tiff_sample_format(layout.shape.type));
  tiff.set(TIFFTAG_COMPRESSION, layout.compression);
  if (layout.predictor != PREDICTOR_NONE) {
    tiff.set(TIFFTAG_PREDICTOR, layout.predictor);
  }
  choose_level(tiff, layout.compression);
}

}  // namespace

bool can_write_compression(int compression) {
  constexpr std::array kLossless = {COMPRESSION_NONE,    COMPRESSION_LZW,  COMPRESSION_ADOBE_DEFLATE,
                                    COMPRESSION_DEFLATE, COMPRESSION_LZMA, COMPRESSION_ZSTD,
                                    COMPRESSION_PACKBITS};
  return std::find(kLossless.begin(), kLossless.end(), compression) != kLossless.end();
}

void pack_block(const View &rows, const TiffLayout &layout, int64_t block, bool is_big_endian, void *target) {
  View from = layout.is_planar ? rows.channel(layout.plane_of(block)) : rows;
  const int64_t x = block % layout.blocks_across() * layout.block_width;
  from.offset += x * from.x_stride;
  from.width = std::min(layout.block_width, rows.width - x);
  View to = from.packed_at(target);
  to.y_stride = layout.block_row_bytes();
  if (from.width < layout.block_width) {
    std::memset(target, 0, to.y_stride * to.height);
  }
  copy_samples(from, to);
  if (is_big_endian != kHostIsBigEndian) {
    swap_bytes(target, to.y_stride * to.height, sample_size(to.type));
  }
}

bool stores_plain_rows(const TiffLayout &layout, bool is_big_endian) {
  return layout.compression == COMPRESSION_NONE && !layout.is_tiled &&
         (!layout.is_planar || layout.shape.channels == 1) &&
         (is_big_endian == kHostIsBigEndian || layout.bits == 8);
}

BlockWriter::BlockWriter(const EncoderTarget &target, const TiffLayout &layout, bool is_big_endian,
                         TiffTags &places)
    : file_(target.file),
      workers_(target.workers),
      layout_(layout),
      is_big_endian_(is_big_endian),
      places_(places),
      offsets_(layout.block_count()),
      sizes_(layout.block_count()) {}

void BlockWriter::write(const View &rows) {
  const int64_t height = layout_.block_height;
  for (int64_t y = 0; y < rows.height;) {
    const int64_t left = rows.height - y;
    const int64_t whole = top_ + left == layout_.shape.height ? left : left / height * height;
    if (held_ == 0 && whole > 0) {
      put(row_range(rows, y, whole));
      y += whole;
      continue;
    }
    const View band = row_range(layout_.shape, 0, std::min(height, layout_.shape.height - top_));
    const int64_t count = std::min(left, band.height - held_);
    copy_samples(row_range(rows, y, count), row_range(band_.reshape(band), held_, count));
    y += count;
    held_ = (held_ + count) % band.height;
    if (held_ == 0) {
      put(band_.view());
    }
  }
}

void BlockWriter::put(const View &bands) {
  stores_plain_rows(layout_, is_big_endian_) ? put_plain(bands) : put_encoded(bands);
  top_ += bands.height;
  if (top_ == layout_.shape.height) {
    set_places();
  }
}

void BlockWriter::put_plain(const View &bands) {
  for (int64_t y = 0; y < bands.height; y += layout_.block_height) {
    const int64_t block = (top_ + y) / layout_.block_height;
    offsets_[block] = file_.size() + y * bands.row_bytes();
    sizes_[block] = layout_.rows_in(block) * bands.row_bytes();
  }
  file_.append(bands.at(0, 0), bands.slice_bytes());
}

void BlockWriter::put_encoded(const View &bands) {
  constexpr int64_t kTaskBytes = 128 << 10;
  constexpr int64_t kTasksPerThread = 16;
  const std::vector<int64_t> blocks = layout_.blocks_of_rows(top_, bands.height);
  const int64_t each = divide_up(kTaskBytes, layout_.block_row_bytes() * layout_.block_height);
  const int64_t at_once = each * kTasksPerThread * workers_.count();
  for (int64_t first = 0; first < std::ssize(blocks); first += at_once) {
    const int64_t end = std::min<int64_t>(first + at_once, std::ssize(blocks));
    std::vector<Encoded> parts(divide_up(end - first, each));
    workers_.for_each(std::ssize(parts), [&](int64_t part) {
      const int64_t begin = first + part * each;
      parts[part] = encode(bands, std::span(blocks).subspan(begin, std::min(each, end - begin)));
    });
    for (const Encoded &part : parts) {
      append(part);
    }
  }
}

void BlockWriter::append(const Encoded &encoded) {
  const int64_t begin = encoded.blocks.front().second.begin;
  for (const auto &[block, extent] : encoded.blocks) {
    offsets_[block] = file_.size() + extent.begin - begin;
    sizes_[block] = extent.end - extent.begin;
  }
  file_.append(encoded.bytes.data() + begin, encoded.blocks.back().second.end - begin);
}

BlockWriter::Encoded BlockWriter::encode(const View &bands, std::span<const int64_t> blocks) const {
  // The floating-point predictor orders the bytes itself, and libtiff would swap them first.
  const bool is_big_endian = layout_.predictor == PREDICTOR_FLOATINGPOINT ? kHostIsBigEndian : is_big_endian_;
  Encoded encoded;
  const TiffHandle tiff(encoded.bytes, is_big_endian ? "w8b" : "w8l");
  describe_blocks(tiff, layout_, std::ssize(blocks));
  Buffer buffer;
  for (const int64_t block : blocks) {
    const int64_t filled = layout_.rows_in(block) * layout_.block_row_bytes();
    const int64_t bytes = layout_.is_tiled ? layout_.block_height * layout_.block_row_bytes() : filled;
    auto *samples = buffer.reserve<uint8_t>(bytes);
    pack_block(row_range(bands, layout_.top_of(block) - top_, layout_.rows_in(block)), layout_, block,
               kHostIsBigEndian, samples);
    std::fill(samples + filled, samples + bytes, 0);
    const auto strip = static_cast<uint32_t>(encoded.blocks.size());
    tiff.check(TIFFWriteEncodedStrip(tiff, strip, samples, static_cast<tmsize_t>(bytes)) >= 0);
    const auto begin = static_cast<int64_t>(TIFFGetStrileOffset(tiff, strip));
    encoded.blocks.emplace_back(
        block, Extent{begin, begin + static_cast<int64_t>(TIFFGetStrileByteCount(tiff, strip))});
  }
  return encoded;
}

void BlockWriter::set_places() const {
  places_.set(layout_.is_tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS, kTiffLong8, offsets_);
  places_.set(layout_.is_tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS, kTiffLong8, sizes_);
}

}  // namespace gpuimg
