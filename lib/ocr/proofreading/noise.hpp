#pragma once

#include "ocr/layout/sheet.hpp"
#include "ocr/recognition/page_text.hpp"

namespace gpuimg {

// Empties the lines that were stains, bits of pictures, or print showing through from the back.
void drop_noise(std::span<ReadLine> lines, const layout::Sheet &sheet);

// Empties all lines if they have no word, and are a few marks among the page's many `blobs`.
void drop_chance_letters(std::span<ReadLine> lines, int64_t blobs);

}  // namespace gpuimg
