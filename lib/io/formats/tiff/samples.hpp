// The samples of a TIFF page, whatever strips, tiles, planes and bit packing they are stored in.
#pragma once

#include <optional>

#include "core/bitmap.hpp"
#include "core/image.hpp"
#include "io/formats/tiff/handle.hpp"

namespace gpuimg {

struct TiffLayout {
  View shape;  // of the unpacked samples
  int bits = 0;
  int compression = COMPRESSION_NONE;
  int predictor = PREDICTOR_NONE;
  int photometric = PHOTOMETRIC_MINISBLACK;
  int orientation = ORIENTATION_TOPLEFT;
  bool is_premultiplied = false;
  bool is_planar = false;
  bool is_tiled = false;
  int64_t block_width = 0;  // of a strip or a tile
  int64_t block_height = 0;
  std::optional<double> no_data;  // the value of all samples in a block that the file leaves out

  // Of a row of a strip or tile, with its bits still packed.
  [[nodiscard]] int64_t block_row_bytes() const {
    return divide_up(block_width * (is_planar ? 1 : shape.channels) * bits, 8);
  }

  // Blocks are numbered row by row, and then plane by plane.
  [[nodiscard]] int64_t blocks_across() const { return divide_up(shape.width, block_width); }
  [[nodiscard]] int64_t blocks_per_plane() const {
    return blocks_across() * divide_up(shape.height, block_height);
  }
  [[nodiscard]] int64_t block_count() const { return blocks_per_plane() * (is_planar ? shape.channels : 1); }
  [[nodiscard]] int64_t plane_of(int64_t block) const { return block / blocks_per_plane(); }
  [[nodiscard]] int64_t top_of(int64_t block) const {
    return block % blocks_per_plane() / blocks_across() * block_height;
  }
  // Without the padding of a tile.
  [[nodiscard]] int64_t rows_in(int64_t block) const {
    return std::min(block_height, shape.height - top_of(block));
  }
  // All that hold a part of these rows.
  [[nodiscard]] std::vector<int64_t> blocks_of_rows(int64_t first_row, int64_t count) const;
};

int tiff_sample_format(SampleType type);

// libtiff knows the Predictor tag only with these.
constexpr bool has_predictors(int compression) {
  return compression == COMPRESSION_LZW || compression == COMPRESSION_ADOBE_DEFLATE ||
         compression == COMPRESSION_DEFLATE || compression == COMPRESSION_LZMA ||
         compression == COMPRESSION_ZSTD;
}

// Of the current page. Refuses sample formats that we lack, and sizes that the file cannot hold.
TiffLayout read_tiff_layout(const TiffHandle &tiff, const InputFile &file);

// What becomes of samples of up to 8 bits: entry i replaces the value i.
using LevelTable = std::array<uint8_t, 256>;

// Interleaved. `levels` applies only to samples of under 8 bits.
Image read_tiff_samples(TiffHandle &tiff, const TiffLayout &layout, const LevelTable &levels);
// The same for a band of the page. False if the page is one compressed block, which is better decoded once.
bool read_tiff_rows(TiffHandle &tiff, const TiffLayout &layout, const LevelTable &levels, int64_t first_row,
                    const View &rows);

// Of a black and white page in strips.
Bitmap read_tiff_bitmap(TiffHandle &tiff, const TiffLayout &layout);

// Still compressed, and with each byte's highest bit first.
std::vector<uint8_t> read_stored_strip(const TiffHandle &tiff, uint32_t strip, int64_t most = INT64_MAX);

}  // namespace gpuimg
