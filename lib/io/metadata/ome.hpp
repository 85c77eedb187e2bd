// OME-XML in a TIFF's description. Text that needs no change is passed on byte for byte.
#pragma once

#include <optional>

#include "io/metadata/metadata.hpp"

namespace gpuimg {

bool is_ome(std::string_view description);

// The places, in the file's chain of directories, of small single pictures that are named as the thumbnail,
// label or overview of the first image.
std::vector<int64_t> ome_thumbnails(std::string_view description);

// `metadata` comes with the page count and the first page's shape. `skipped` has the places, in the file's
// chain of directories, of those that are not pages.
void read_ome(std::string xml, const std::vector<int64_t> &skipped, FileMetadata &metadata);

// Without links to the file itself, which would lead readers back to the input. Empty if the XML is shared by
// several files, which find each other by name.
std::string ome_under_another_name(const std::string &xml);

// `types` has the sample type for each place in the chain of directories; nothing where it has not changed.
std::string ome_with_types(std::string xml, const std::vector<std::optional<SampleType>> &types);

}  // namespace gpuimg
