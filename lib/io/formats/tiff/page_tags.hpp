// Which tags an image of a new TIFF file gets, and which of the input's it keeps.
#pragma once

#include "io/formats/tiff/contents.hpp"

namespace gpuimg {

// An image whose blocks are in the new file.
struct WrittenImage {
  const TiffImage *original = nullptr;  // the one that it replaces, if any
  TiffLayout layout;
  bool keeps_values = false;  // its samples mean what the original's do
  TiffTags places;            // of the blocks
};

// Vendors' tags that hold offsets into the file, which are wrong in any other.
constexpr std::array<std::pair<uint16_t, const char *>, 10> kTiffOffsetTags = {{{33471, "Olympus SIS"},
                                                                                {33560, "Olympus SIS"},
                                                                                {33628, "MetaMorph"},
                                                                                {33629, "MetaMorph"},
                                                                                {33630, "MetaMorph"},
                                                                                {33631, "MetaMorph"},
                                                                                {34412, "Zeiss LSM"},
                                                                                {37706, "TVIPS"},
                                                                                {65420, "Hamamatsu NDPI"},
                                                                                {65426, "Hamamatsu NDPI"}}};

// How to store an image of this shape: as `original` was, as far as that can be done, or else in plain
// strips.
WrittenImage plan_image(const View &shape, const TiffImage *original, bool shows_same_picture);

// Turns the tags of the image's original, if it has one, into its own.
void describe_image(const WrittenImage &image, bool shows_same_picture, TiffTags &tags);

// For a grey page that has no original: the inherited colour table or inversion.
void describe_colour_table(const FileMetadata &metadata, const View &page, TiffTags &tags);

// ImageJ's description, or tifffile's of an array's shape.
struct StackTags {
  TiffTags first_page;
  TiffTags all_pages;
};
StackTags describe_stack(const PageRuns &pages, const FileMetadata &metadata, bool is_big_endian);

// Removes a description of the whole stack that is no longer true.
void forget_stack(TiffTags &tags);

}  // namespace gpuimg
