#pragma once

#include <memory>

#include "ocr/layout/sheet.hpp"
#include "ocr/structure/artwork/artwork.hpp"
#include "ocr/structure/artwork/strip_means.hpp"

namespace gpuimg::structure {

// Of a page that was read from pixels. A grey `scan` has lost its shading and its pale rules, so `means` are
// those of the page as it was given. A bitmap needs none.
std::shared_ptr<const Artwork> find_artwork(const Scan &scan, const StripMeans &means,
                                            const layout::Sheet &sheet, const TextElement &text);

// The same for a page in 8-bit grey or RGB that has not been analysed.
std::shared_ptr<const Artwork> find_artwork(Image page, const TextElement &text);

}  // namespace gpuimg::structure
