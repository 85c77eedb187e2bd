// The tags of one TIFF directory in memory: read from one file, edited, and written to another.
#pragma once

#include <map>

#include "io/formats/tiff/directory.hpp"

namespace gpuimg {

// How a TIFF file stores numbers.
struct TiffFlavour {
  bool is_big = false;
  bool is_big_endian = false;
};

class TiffTags {
 public:
  // All that can be read, with the directories that they point to, such as Exif's. SubIFDs are left out.
  static TiffTags read(const InputFile &file, const TiffDirectory &directory);
  // How many bytes read() would hold.
  static int64_t bytes_in(const InputFile &file, const TiffDirectory &directory);

  // `values` are in the host's byte order. Of a tag that comes twice, the first is replaced.
  template <class Values>
  void set(uint16_t tag, TiffType type, const Values &values) {
    put(tag, {type, {reinterpret_cast<const char *>(values.data()), values.size() * sizeof values[0]}});
  }
  void set_shorts(uint16_t tag, int64_t value, int64_t count = 1);
  void set_long(uint16_t tag, int64_t value);
  void set_text(uint16_t tag, const std::string &text) { set(tag, kTiffText, text + '\0'); }
  void set_resolution(double x, double y, int unit);
  void set_directories(uint16_t tag, std::vector<TiffTags> directories);
  // Takes all tags of `other`, in place of its own.
  void update(const TiffTags &other);

  template <class Numbers>
  void erase(const Numbers &tags) {
    for (const int tag : tags) {
      entries_.erase(tag);
    }
  }
  [[nodiscard]] std::string text(uint16_t tag) const;

  // The directory and then all that it points to, for the place `offset`. Any next one lies right behind.
  [[nodiscard]] std::string stored(int64_t offset, const TiffFlavour &flavour, bool is_last) const;

 private:
  struct Entry {
    uint16_t type = 0;
    std::string values;
    std::vector<TiffTags> directories;  // if there are any, the values will be their offsets
  };

  static TiffTags read(const InputFile &file, const TiffDirectory &directory, int depth);
  void put(uint16_t tag, Entry entry);

  std::multimap<uint16_t, Entry> entries_;  // Micro-Manager writes two descriptions
};

// A file's first bytes.
std::string tiff_header(const TiffFlavour &flavour, int64_t first_directory);

}  // namespace gpuimg
