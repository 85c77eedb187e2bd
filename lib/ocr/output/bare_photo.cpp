#include "ocr/output/bare_photo.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace gpuimg {
namespace {

using Bytes = std::vector<uint8_t>;
using namespace std::string_view_literals;

// JPEG's markers, each after a byte of 0xFF.
constexpr uint8_t kFirstRestart = 0xD0;
constexpr uint8_t kEndOfImage = 0xD9;
constexpr uint8_t kFirstApplication = 0xE0;
constexpr uint8_t kFill = 0xFF;

uint64_t big_endian(std::string_view bytes) {
  uint64_t value = 0;
  for (const char byte : bytes) {
    value = value << 8 | static_cast<uint8_t>(byte);
  }
  return value;
}

// Of the segments for applications and comments, these three say how to read the colours.
bool is_needed(uint8_t marker, std::string_view content) {
  return marker < kFirstApplication || (marker == kFirstApplication && content.starts_with("JFIF\0"sv)) ||
         (marker == kFirstApplication + 2 && content.starts_with("ICC_PROFILE\0"sv)) ||
         (marker == kFirstApplication + 14 && content.starts_with("Adobe"));
}

// Segments may also stand between the scans. What follows the end of the image is left out.
Bytes bare_jpeg(std::string_view jpeg) {
  Bytes bare;
  bare.reserve(jpeg.size());
  const auto pass = [&](size_t count, bool is_kept) {
    const std::string_view piece = jpeg.substr(0, count);
    bare.insert(bare.end(), piece.begin(), is_kept ? piece.end() : piece.begin());
    jpeg.remove_prefix(piece.size());
  };
  for (uint8_t marker = 0; marker != kEndOfImage;) {
    pass(jpeg.find(static_cast<char>(kFill)), true);
    if (jpeg.size() < 2) {
      break;
    }
    marker = jpeg[1];
    if (marker <= 1 || marker == kFill || (marker >= kFirstRestart && marker <= kEndOfImage) ||
        jpeg.size() < 4) {
      pass(marker == kFill ? 1 : 2, true);
    } else {
      pass(2 + big_endian(jpeg.substr(2, 2)), is_needed(marker, jpeg.substr(4)));
    }
  }
  return bare;
}

// A box starts with its size and its type. Size 1 means that a longer size follows, and 0 the rest of the
// file.
Bytes bare_jpeg2000(std::string_view file) {
  constexpr std::array kNeeded = {"jP  "sv, "ftyp"sv, "rreq"sv, "jp2h"sv, "jpch"sv, "jplh"sv, "jp2c"sv};
  constexpr size_t kHeaderBytes = 8;
  Bytes bare;
  while (file.size() >= kHeaderBytes) {
    uint64_t size = big_endian(file.substr(0, 4));
    size = size == 1 ? big_endian(file.substr(kHeaderBytes, 8)) : size;
    const std::string_view box =
        file.substr(0, size < kHeaderBytes ? file.size() : std::min<uint64_t>(size, file.size()));
    if (std::find(kNeeded.begin(), kNeeded.end(), box.substr(4, 4)) != kNeeded.end()) {
      bare.insert(bare.end(), box.begin(), box.end());
    }
    file.remove_prefix(box.size());
  }
  return bare;
}

}  // namespace

void remove_metadata(StoredImage &image) {
  const std::string_view bytes(reinterpret_cast<const char *>(image.bytes.data()), image.bytes.size());
  if (image.codec == StoredImage::Codec::jpeg) {
    image.bytes = bare_jpeg(bytes);
  } else if (image.codec == StoredImage::Codec::jpeg2000) {
    image.bytes = bare_jpeg2000(bytes);
  }
}

}  // namespace gpuimg
