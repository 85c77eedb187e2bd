#include "io/formats/tiff/deflate.hpp"

#include <cstring>

#include "core/byte_order.hpp"

namespace gpuimg {
namespace {

[[noreturn]] void fail_damaged(const char *why) {
  fail(GPUIMG_ERROR_FORMAT, "the TIFF data is damaged: ", why);
}

bool suits(int predictor, const TiffLayout &layout) {
  const bool is_float = layout.shape.type == SampleType::f32 || layout.shape.type == SampleType::f64;
  return predictor == PREDICTOR_NONE || (predictor == PREDICTOR_HORIZONTAL && layout.bits % 8 == 0) ||
         (predictor == PREDICTOR_FLOATINGPOINT && is_float);
}

// Each value was stored as its difference from the one `channels` before it.
template <class T>
void accumulate(uint8_t *row, int64_t bytes, int64_t channels) {
  auto *values = reinterpret_cast<T *>(row);
  const int64_t count = bytes / static_cast<int64_t>(sizeof(T));
  for (int64_t channel = 0; channel < channels; ++channel) {
    T sum = 0;
    for (int64_t i = channel; i < count; i += channels) {
      sum += values[i];
      values[i] = sum;
    }
  }
}

}  // namespace

TiffInflater::TiffInflater(const TiffHandle &tiff, const TiffLayout &layout)
    : tiff_(tiff),
      layout_(layout),
      predictor_(layout.predictor),
      channels_(layout.is_planar ? 1 : layout.shape.channels),
      row_bytes_(layout.block_row_bytes()),
      block_bytes_(std::max<int64_t>(row_bytes_ * layout.block_height,  // or more, in padded YCbCr
                                     layout.is_tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff))),
      codec_(libdeflate_alloc_decompressor()) {
  if (!codec_) {
    throw std::bad_alloc();
  }
  if (!suits(predictor_, layout)) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "predictor ", predictor_, " cannot be undone on these ", layout.bits,
         "-bit samples; save the file without one");
  }
}

void TiffInflater::read(uint32_t block, int64_t rows, void *target) {
  const std::vector<uint8_t> stored = stored_bytes(block);
  const int64_t bytes = rows * row_bytes_;
  if (!inflate(stored, target, bytes, bytes)) {
    std::memcpy(target, inflate_aside(stored, bytes), bytes);
  }
  for (int64_t y = 0; y < rows; ++y) {
    restore_row(static_cast<uint8_t *>(target) + y * row_bytes_);
  }
}

void TiffInflater::check_all() {
  const uint32_t blocks = layout_.is_tiled ? TIFFNumberOfTiles(tiff_) : TIFFNumberOfStrips(tiff_);
  for (uint32_t block = 0; block < blocks; ++block) {
    inflate_aside(stored_bytes(block), 0);
  }
}

// Blocks that each claim the whole file would take quadratic time.
std::vector<uint8_t> TiffInflater::stored_bytes(uint32_t block) const {
  return read_stored_strip(tiff_, block, 10 * block_bytes_ + 4096);
}

bool TiffInflater::inflate(const std::vector<uint8_t> &stored, void *target, int64_t least, int64_t room) {
  size_t count = 0;
  const libdeflate_result result =
      libdeflate_zlib_decompress(codec_.get(), stored.data(), stored.size(), target, room, &count);
  if (result == LIBDEFLATE_INSUFFICIENT_SPACE) {
    return false;
  }
  if (result != LIBDEFLATE_SUCCESS) {
    fail_damaged("its Deflate stream is broken or fails its checksum");
  }
  if (static_cast<int64_t>(count) < least) {
    fail_damaged("its Deflate stream holds too few samples");
  }
  return true;
}

// Some writers fill up the last strip, even when it is the only one and the page is lower than a strip.
const uint8_t *TiffInflater::inflate_aside(const std::vector<uint8_t> &stored, int64_t least) {
  constexpr int64_t kMostFilling = int64_t{1} << 20;
  const int64_t rows = layout_.is_tiled ? 0 : tiff_.field(TIFFTAG_ROWSPERSTRIP, 0U);
  const int64_t filling_rows =
      std::clamp<int64_t>(rows - layout_.block_height, 0, divide_up(kMostFilling, row_bytes_));
  const int64_t room = block_bytes_ + filling_rows * row_bytes_;
  tiff_.input().check_memory(room);
  auto *bytes = aside_.reserve<uint8_t>(room);
  if (!inflate(stored, bytes, least, room)) {
    fail_damaged("its Deflate stream holds too many samples");
  }
  return bytes;
}

void TiffInflater::restore_row(uint8_t *row) {
  const int64_t size = layout_.bits / 8;
  if (predictor_ == PREDICTOR_FLOATINGPOINT) {  // the row has all highest bytes first, in either byte order
    accumulate<uint8_t>(row, row_bytes_, channels_);
    const auto *planes = static_cast<uint8_t *>(std::memcpy(aside_.reserve(row_bytes_), row, row_bytes_));
    const int64_t count = row_bytes_ / size;
    for (int64_t plane = 0; plane < size; ++plane) {
      uint8_t *first = row + (kHostIsBigEndian ? plane : size - 1 - plane);
      for (int64_t i = 0; i < count; ++i) {
        first[i * size] = planes[plane * count + i];
      }
    }
    return;
  }
  if (TIFFIsByteSwapped(tiff_) != 0 && layout_.bits % 8 == 0) {
    swap_bytes(row, row_bytes_, size);
  }
  if (predictor_ == PREDICTOR_HORIZONTAL) {
    const auto sum_up = size == 1   ? accumulate<uint8_t>
                        : size == 2 ? accumulate<uint16_t>
                        : size == 4 ? accumulate<uint32_t>
                                    : accumulate<uint64_t>;
    sum_up(row, row_bytes_, channels_);
  }
}

}  // namespace gpuimg
