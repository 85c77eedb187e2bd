// What the page's ink and its other lines tell about the words that the network read.
#pragma once

#include "ocr/recognition/page_text.hpp"

namespace gpuimg {

// How well some lines were read. Text is counted in bytes.
struct Legibility {
  int64_t text = 0;
  int64_t text_in_long_lines = 0;
  int64_t sure_text = 0;  // in words of high confidence
  double score = 0;       // grows with both the text and its confidence; about 1 for a sure letter
};

Legibility legibility_of(std::span<const ReadLine> lines);

// Empties the lines that were stains, bits of pictures, or print showing through from the back. `page` is
// what they were cut from.
void drop_noise(std::span<ReadLine> lines, const PageLayout &layout, const Scan &page);

// Mends what the networks often misread: bullets, a full stop as a comma, and a double quote as two single
// marks.
void mend_punctuation(const TextLine &line, const Scan &page, ReadLine &read);

}  // namespace gpuimg
