#include "io/metadata/exif_thumbnail.hpp"

#include <algorithm>

#include "io/formats/tiff/directory.hpp"

namespace gpuimg {

void erase_exif_thumbnail(std::span<char> exif) {
  constexpr std::string_view kPreface("Exif\0\0", 6);
  exif = exif.subspan(std::string_view(exif.data(), exif.size()).starts_with(kPreface) ? kPreface.size() : 0);
  const InputFile block(std::vector<uint8_t>(exif.begin(), exif.end()), {});
  const std::optional<TiffDirectory> first = TiffDirectory::first(block);
  if (!first || first->is_last()) {
    return;
  }
  const auto erase = [&](uint64_t offset, uint64_t size) {
    if (offset < exif.size()) {
      std::ranges::fill(exif.subspan(offset, std::min<uint64_t>(size, exif.size() - offset)), 0);
    }
  };
  if (const std::optional<TiffDirectory> thumbnail = TiffDirectory::at(block, first->next())) {
    // The tags of the offsets and the sizes: of a JPEG, and of uncompressed strips.
    for (const auto &[offsets_tag, sizes_tag] : {std::pair{513, 514}, std::pair{273, 279}}) {
      const std::vector<uint64_t> offsets = thumbnail->numbers(offsets_tag);
      const std::vector<uint64_t> sizes = thumbnail->numbers(sizes_tag);
      constexpr size_t kMostStrips = 256;
      for (size_t i = 0; i < std::min({offsets.size(), sizes.size(), kMostStrips}); ++i) {
        erase(offsets[i], sizes[i]);
      }
    }
  }
  const int link_bytes = first->is_big() ? 8 : 4;
  erase(first->extent().end - link_bytes, link_bytes);
}

}  // namespace gpuimg
