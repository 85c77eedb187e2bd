// OME-XML in a TIFF's description. It is scanned for a few attributes, and otherwise passed on as it is.
#pragma once

#include "io/metadata/metadata.hpp"

namespace gpuimg {

bool is_ome(std::string_view description);

// `metadata` comes with the page count and the first page's shape.
void read_ome(std::string xml, FileMetadata &metadata);

// The inherited text, made true of these pages in a file of this name; empty if that cannot be done.
std::string mended_ome(const FileMetadata &metadata, const PageRuns &pages, const std::string &name);

}  // namespace gpuimg
