#pragma once

#include "core/page_layout.hpp"
#include "ocr/recognition/search.hpp"

namespace gpuimg {

struct ReadLine {
  Strip strip{};
  LineReading reading;
};

// The page's blocks, paragraphs, lines and words, in the pixels of `page`, which is the page as it was given.
// `lines` has an entry for each of the layout's; those without words are left out.
TextElement compose_page(const PageLayout &layout, std::span<const ReadLine> lines, const Box &page);

}  // namespace gpuimg
