#pragma once

#include <tiffio.h>

#include <array>
#include <exception>

#include "io/input_file.hpp"
#include "io/output_file.hpp"

namespace gpuimg {

// libtiff over one of our files, with its messages caught rather than printed.
class TiffHandle {
 public:
  // `mode` is that of TIFFOpen.
  TiffHandle(const InputFile &file, const char *mode);
  TiffHandle(OutputFile &file, const char *mode);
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

  template <class T>
  [[nodiscard]] T field(uint32_t tag, T absent) const {
    TIFFGetField(tiff_, tag, &absent);
    return absent;
  }

 private:
  struct Callbacks;

  void open(const char *mode);

  const InputFile *input_ = nullptr;
  OutputFile *output_ = nullptr;
  TIFF *tiff_ = nullptr;
  int64_t position_ = 0;
  int64_t shift_ = 0;
  bool decoding_ = false;
  bool read_past_end_ = false;
  std::array<char, 256> message_{};  // the first error
  std::exception_ptr exception_;     // from the file
};

}  // namespace gpuimg
