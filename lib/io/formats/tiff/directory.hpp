// The tags of a TIFF page or an Exif block. libtiff takes quadratic time to walk a long chain of pages, and
// its older versions stop at 65,535.
#pragma once

#include <optional>

#include "io/files/input_file.hpp"

namespace gpuimg {

enum TiffType : uint16_t {
  kTiffByte = 1,
  kTiffText = 2,
  kTiffShort = 3,
  kTiffLong = 4,
  kTiffRational = 5,
  kTiffLong8 = 16,
};

// Bytes a value; 0 for an unknown type.
int tiff_type_size(uint64_t type);

// A number as a file of that byte order stores it, in `size` bytes.
std::string stored_number(uint64_t value, int size, bool is_big_endian);

// More than this in one tag is not read into memory for its meaning.
constexpr int64_t kMostTiffTagBytes = 64 << 20;

struct TiffEntry {
  uint16_t tag = 0;
  uint16_t type = 0;
  int64_t place = 0;  // of the values, in the file
  int64_t bytes = 0;
};

class TiffDirectory {
 public:
  // The one at `offset`, or for 0 the file's first. The file must outlive it.
  explicit TiffDirectory(const InputFile &file, uint64_t offset = 0);
  // These give nothing where there is no sound directory.
  static std::optional<TiffDirectory> first(const InputFile &file);
  static std::optional<TiffDirectory> at(const InputFile &file, uint64_t offset);

  [[nodiscard]] Extent extent() const;
  [[nodiscard]] bool is_big() const { return word_ == 8; }
  [[nodiscard]] uint64_t next() const { return next_; }
  [[nodiscard]] uint64_t offset() const { return offset_; }
  [[nodiscard]] int64_t stored_bytes() const { return std::ssize(entries_); }
  [[nodiscard]] bool is_big_endian() const { return is_big_endian_; }
  [[nodiscard]] bool is_last() const { return next_ == 0; }
  void advance() { read(next_); }

  // The first value of an unsigned or rational tag.
  [[nodiscard]] double number(uint16_t tag, double absent) const;
  // All values of an unsigned tag.
  [[nodiscard]] std::vector<uint64_t> numbers(uint16_t tag) const;
  // Those of a known type whose values lie within the file.
  [[nodiscard]] std::vector<TiffEntry> entries() const;
  // All values as they are stored; nothing if they are absent, cut short or absurdly many.
  [[nodiscard]] std::string bytes(uint16_t tag) const;
  // Up to the first null.
  [[nodiscard]] std::string text(uint16_t tag) const;

 private:
  void read(uint64_t offset);
  [[nodiscard]] std::string_view entry(uint16_t tag) const;
  [[nodiscard]] std::string values(std::string_view entry, uint64_t most) const;

  const InputFile &file_;
  bool is_big_endian_ = false;
  int word_ = 4;  // the bytes of an offset: 8 in BigTIFF
  uint64_t offset_ = 0;
  uint64_t next_ = 0;
  std::string entries_;
};

}  // namespace gpuimg
