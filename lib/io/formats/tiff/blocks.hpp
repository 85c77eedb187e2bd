// From rows of samples to the strips or tiles of a TIFF image.
#pragma once

#include <span>

#include "io/format.hpp"
#include "io/formats/tiff/samples.hpp"
#include "io/formats/tiff/tags.hpp"

namespace gpuimg {

// Takes the packed rows of one image, from top to bottom.
class RowSink {
 public:
  virtual ~RowSink() = default;
  virtual void write(const View &rows) = 0;
};

// Whether BlockWriter has this compression, all of which are lossless.
bool can_write_compression(int compression);

// Copies the samples of `rows` that lie in a block's plane and columns to `target`, as rows of that block.
void pack_block(const View &rows, const TiffLayout &layout, int64_t block, bool is_big_endian, void *target);

// Whether whole rows are stored just as they lie in memory.
bool stores_plain_rows(const TiffLayout &layout, bool is_big_endian);

// Appends an image's blocks to a file.
class BlockWriter : public RowSink {
 public:
  // `places` gets the tags that say where the blocks are, with the last row.
  BlockWriter(const EncoderTarget &target, const TiffLayout &layout, bool is_big_endian, TiffTags &places);

  void write(const View &rows) override;

 private:
  struct Encoded {
    std::vector<uint8_t> bytes;
    std::vector<std::pair<int64_t, Extent>> blocks;  // the number of each, and its place in `bytes`
  };

  // `bands` are whole rows of blocks.
  void put(const View &bands);
  void put_plain(const View &bands);
  void put_encoded(const View &bands);
  [[nodiscard]] Encoded encode(const View &bands, std::span<const int64_t> blocks) const;
  void append(const Encoded &encoded);
  void set_places() const;

  EncodedBytes &file_;
  Workers &workers_;
  TiffLayout layout_;
  bool is_big_endian_;
  TiffTags &places_;
  std::vector<uint64_t> offsets_;
  std::vector<uint64_t> sizes_;
  int64_t top_ = 0;  // the first row that is not in the file
  Image band_;       // gathers a row of blocks that comes in parts
  int64_t held_ = 0;
};

}  // namespace gpuimg
