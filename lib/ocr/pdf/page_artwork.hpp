#pragma once

#include "ocr/pdf/page_loader.hpp"
#include "ocr/structure/artwork/artwork.hpp"

namespace gpuimg {

// What a PDF's page draws itself, with what was found in the pixels of its picture, which may be null.
std::shared_ptr<const Artwork> page_artwork(const LoadedPage &loaded, const Artwork *of_picture);

}  // namespace gpuimg
