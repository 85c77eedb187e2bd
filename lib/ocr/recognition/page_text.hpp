#pragma once

#include "core/page_layout.hpp"
#include "ocr/recognition/search.hpp"

namespace gpuimg {

struct ReadLine {
  TextLine place;
  Affine to_sheet;  // from a turned line's own frame
  Strip strip{};
  LineReading reading;
};

// The x at which a word of the line, which is not its first, parts from the one before.
double parting(const ReadLine &read, size_t word);

// In the line's own frame.
std::vector<Box> word_boxes(const ReadLine &read);

struct TextStyle {
  bool is_right_to_left = false;   // most of the page
  bool keeps_wide_spaces = false;  // as several
};

// The page's blocks, paragraphs, lines and words, in the pixels of `page`, which is the page as it was given.
// Lines without words are left out.
TextElement compose_page(std::span<const ReadLine> lines, const Affine &sheet_to_page, const Box &page,
                         const TextStyle &style);

}  // namespace gpuimg
