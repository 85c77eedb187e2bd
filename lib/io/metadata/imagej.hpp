// ImageJ's metadata in TIFF: lines of KEY=VALUE in the description, and two tags of its own.
#pragma once

#include "io/formats/tiff/directory.hpp"
#include "io/metadata/metadata.hpp"

namespace gpuimg {

constexpr uint16_t kImageJSizesTag = 50838;
constexpr uint16_t kImageJBytesTag = 50839;

inline bool is_imagej(std::string_view description) {
  return description.starts_with("ImageJ=");
}

// Empty without the key.
std::string_view imagej_value(std::string_view description, std::string_view key);

// `metadata` comes with the page count and the first page's shape.
void read_imagej(const TiffDirectory &first, std::string description, FileMetadata &metadata);

struct ImageJTags {
  std::string description;
  double x_resolution = 0;  // pixels in the description's unit; 0 when unknown
  double y_resolution = 0;
  std::vector<uint32_t> sizes;
  std::string bytes;
};

// For pages that are all like `page`, in a file of the byte order that `metadata` came in.
ImageJTags imagej_tags(const FileMetadata &metadata, const View &page, bool is_big_endian);

}  // namespace gpuimg
