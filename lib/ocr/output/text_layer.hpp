#pragma once

#include "core/page_layout.hpp"

namespace gpuimg {

// PDF operators that lay invisible text on a page's words, and leave the graphics state as it was.
// `to_paper` leads from the page's pixels to the PDF page's units. `font` is the blank font's name there.
std::string text_layer(const TextElement &page, const Affine &to_paper, const char *font);

// The operator that applies a map.
std::string transform_operator(const Affine &map);

}  // namespace gpuimg
