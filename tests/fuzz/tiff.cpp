// TIFF files, and their descriptions alone: within a file, text cannot grow without breaking the offsets.
#include <tiff.h>

#include <array>

#include "file_checks.hpp"

namespace {

// Four grey pages, whose pixels are the file's header.
std::string tiff_with(std::string_view description) {
  constexpr uint32_t kPages = 4;
  constexpr uint32_t kHeaderBytes = 8;
  const auto length = static_cast<uint32_t>(description.size() + 1);
  const std::array<std::array<uint32_t, 4>, 7> entries = {
      {{TIFFTAG_IMAGEWIDTH, TIFF_LONG, 1, 4},
       {TIFFTAG_IMAGELENGTH, TIFF_LONG, 1, 2},
       {TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, 1, 8},
       {TIFFTAG_PHOTOMETRIC, TIFF_SHORT, 1, PHOTOMETRIC_MINISBLACK},
       {TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, length, kHeaderBytes},
       {TIFFTAG_STRIPOFFSETS, TIFF_LONG, 1, 0},
       {TIFFTAG_STRIPBYTECOUNTS, TIFF_LONG, 1, kHeaderBytes}}};
  std::string file = "II";
  const auto add = [&](size_t number, int bytes) {
    for (int i = 0; i < bytes; ++i) {
      file += static_cast<char>(number >> 8 * i);
    }
  };
  add(TIFF_VERSION_CLASSIC, 2);
  add(kHeaderBytes + length, 4);
  file.append(description).push_back('\0');
  for (uint32_t page = 1; page <= kPages; ++page) {
    add(entries.size(), 2);
    for (const auto &[tag, type, count, value] : entries) {
      add(tag | type << 16, 4);
      add(count, 4);
      add(value, 4);
    }
    add(page < kPages ? file.size() + 4 : 0, 4);
  }
  return file;
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const std::string_view input = fuzz::as_text(data, size);
  if (fuzz::format_of(input) == "TIFF") {
    fuzz::check_file(input);
  } else if (input.starts_with("ImageJ=") || input.starts_with('<') || input.starts_with('{')) {
    fuzz::check_file(tiff_with(input));
  }
  return 0;
}
