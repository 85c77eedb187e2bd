// Deflate in TIFF. libtiff stops when a strip is full, before the checksum. Damage that makes the data longer
// would thus pass unseen, as wrong pixels.
#pragma once

#include <libdeflate.h>

#include "core/buffer.hpp"
#include "core/owned.hpp"
#include "io/formats/tiff/samples.hpp"

namespace gpuimg {

inline bool is_deflated(const TiffLayout &layout) {
  return layout.compression == COMPRESSION_ADOBE_DEFLATE || layout.compression == COMPRESSION_DEFLATE;
}

// Reads the strips or tiles of the current page.
class TiffInflater {
 public:
  TiffInflater(const TiffHandle &tiff, const TiffLayout &layout);

  // The first `rows` rows, as TIFFReadEncodedStrip gives them. `target` is aligned for the samples.
  void read(uint32_t block, int64_t rows, void *target);
  // For a page that libtiff will decode.
  void check_all();

 private:
  // False if there are more than `room` bytes. Else the checksum has matched, and there are `least` or more.
  bool inflate(const std::vector<uint8_t> &stored, void *target, int64_t least, int64_t room);
  const uint8_t *inflate_aside(const std::vector<uint8_t> &stored, int64_t least);
  [[nodiscard]] std::vector<uint8_t> stored_bytes(uint32_t block) const;
  void restore_row(uint8_t *row);

  const TiffHandle &tiff_;
  const TiffLayout &layout_;
  int predictor_;
  int64_t channels_;  // within a block
  int64_t row_bytes_;
  int64_t block_bytes_;
  Owned<libdeflate_decompressor *, libdeflate_free_decompressor> codec_;
  Buffer aside_;
};

}  // namespace gpuimg
