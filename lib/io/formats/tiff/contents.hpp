// The images of a TIFF file and what each is for, as a writer needs them to keep the file's structure.
#pragma once

#include <set>

#include "io/format.hpp"
#include "io/formats/tiff/page.hpp"
#include "io/formats/tiff/tags.hpp"

namespace gpuimg {

constexpr uint16_t kGdalMetadataTag = 42112;
constexpr uint16_t kGdalNoDataTag = 42113;
constexpr int kMostTiffImagesPerPage = 16;  // with levels, thumbnails and masks
// How tifffile's description of an array starts.
constexpr std::string_view kShapeDescription = R"({"shape":)";

// One directory with samples.
struct TiffImage {
  // A level is a smaller copy of a page, and is made anew from it. Masks, labels and the like are `other`.
  enum class Role { page, level, other };

  uint64_t directory = 0;
  Role role = Role::other;
  bool is_subimage = false;  // a SubIFD of the last image before it that is none
  bool is_mask = false;
  TiffLayout layout;           // as stored; of no width if the image cannot be read
  View delivered;              // before its orientation is applied
  bool keeps_values = false;   // as in TiffPage
  std::vector<size_t> levels;  // of a page, from large to small, as indices of images
};

struct TiffContents {
  TiffFlavour flavour;
  std::vector<TiffImage> images;  // in the file's order; none if their tags are too large to copy
  std::vector<size_t> pages;      // as indices of images
  int64_t hidden_slices = 0;      // pages that lie behind the first, and have no directory
  std::set<uint16_t> tags;        // that any page has
  // The samples of all pages and levels are uncompressed, are delivered as they are, and overlap nothing.
  bool can_be_overwritten = true;

  [[nodiscard]] int64_t page_count() const { return std::ssize(pages) + hidden_slices; }
  [[nodiscard]] const TiffImage &page(int64_t number) const {
    return images[pages[hidden_slices > 0 ? 0 : number]];
  }
};

// What the reader knows of a file.
struct TiffPages {
  std::vector<uint64_t> directories;  // of the pages
  std::vector<int64_t> skipped;       // the places in the chain of directories that are not pages, from 0
  int64_t hidden_slices = 0;
  TiffDecoding decoding;
};

TiffContents read_tiff_contents(const InputFile &file, const TiffPages &pages);
// Of a TIFF decoder, which reads them once.
const TiffContents &tiff_contents(const Original &original);

// The tags with the offsets and sizes of an image's blocks: strips, tiles, or the stream of old JPEG.
constexpr std::array<std::pair<uint16_t, uint16_t>, 3> kTiffBlockTags = {
    {{TIFFTAG_STRIPOFFSETS, TIFFTAG_STRIPBYTECOUNTS},
     {TIFFTAG_TILEOFFSETS, TIFFTAG_TILEBYTECOUNTS},
     {TIFFTAG_JPEGIFOFFSET, TIFFTAG_JPEGIFBYTECOUNT}}};

inline std::vector<uint64_t> block_offsets(const TiffDirectory &directory) {
  std::vector<uint64_t> offsets = directory.numbers(TIFFTAG_TILEOFFSETS);
  return offsets.empty() ? directory.numbers(TIFFTAG_STRIPOFFSETS) : offsets;
}

}  // namespace gpuimg
