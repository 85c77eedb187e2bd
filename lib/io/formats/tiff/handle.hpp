#pragma once

#include <tiffio.h>

#include <array>
#include <exception>

#include "io/files/input_file.hpp"

namespace gpuimg {

// libtiff over one of our files, with its messages caught rather than printed.
class TiffHandle {
 public:
  // `mode` is that of TIFFOpen.
  TiffHandle(const InputFile &file, const char *mode);
  // Writes a new file into `bytes`. It is whole after TIFFWriteDirectory.
  explicit TiffHandle(std::vector<uint8_t> &bytes, const char *mode = "w");
  TiffHandle(const TiffHandle &) = delete;
  TiffHandle &operator=(const TiffHandle &) = delete;
  ~TiffHandle();

  operator TIFF *() const { return tiff_; }

  // Throws what libtiff said, unless the call succeeded.
  void check(bool succeeded) const;
  // Forgets earlier messages. From here on, check() also throws if a codec has met damage and carried on.
  void begin_decoding();
  // Moves all further reads by `bytes`, to reach pages that are stored behind the one described.
  void shift_reads(int64_t bytes) { shift_ = bytes; }

  [[nodiscard]] const InputFile &input() const { return *input_; }
  // Bytes of a strip or a tile as they are stored, from `offset` within it.
  void read_block(uint32_t block, int64_t offset, void *target, int64_t count) const;

  template <class T>
  [[nodiscard]] T field(uint32_t tag, T absent) const {
    TIFFGetField(tiff_, tag, &absent);
    return absent;
  }

  void set(uint32_t tag, int64_t value) const {
    check(TIFFSetField(tiff_, tag, static_cast<uint32_t>(value)) != 0);
  }

 private:
  struct Callbacks;

  void open(const char *mode);

  const InputFile *input_ = nullptr;
  std::vector<uint8_t> *output_ = nullptr;
  TIFF *tiff_ = nullptr;
  int64_t position_ = 0;
  int64_t shift_ = 0;
  bool decoding_ = false;
  bool read_past_end_ = false;
  std::array<char, 256> message_{};  // the first error
  std::exception_ptr exception_;     // from the file
};

}  // namespace gpuimg
