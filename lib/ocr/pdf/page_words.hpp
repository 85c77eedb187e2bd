// Changes to a page's tree of text. All but finish_page() leave the texts and boxes above a line out of date.
#pragma once

#include <functional>

#include "core/text.hpp"
#include "interface/pdf_rectangle.hpp"

namespace gpuimg {

// Of any script.
int64_t count_letters_and_digits(std::string_view text);

// Empty where they do not meet.
Box overlap(const Box &a, const Box &b);
Box mapped(const Affine &map, const Box &box);
// Of a rectangle that has been mapped to pixels, so that its `bottom` is its first row.
Box pixel_box(const PdfRectangle &area);

void for_each_word(const TextElement &page, const std::function<void(const TextElement &)> &visit);
int64_t count_words(const TextElement &page);

// These keep the words or lines for which `keep` is true, and drop the elements that become empty.
void keep_words(TextElement &page, const std::function<bool(const TextElement &)> &keep);
void keep_lines(TextElement &page, const std::function<bool(const TextElement &)> &keep);

// Moves all boxes and baselines into other pixels.
void map_text(TextElement &page, const Affine &map);

// Moves each line of `other` that lies within or right beside a line of `page` into that line.
void fill_in_lines(TextElement &page, TextElement &other);

// Puts the blocks of `other` among those of `page`, by where they lie. Each page keeps its own order.
void insert_blocks(TextElement &page, TextElement other);

// Makes the blocks' texts anew. A page's own text is set as by pdftotext: a line that ends in a hyphen is
// joined to the next without it, and no blank line parts the paragraphs of a block.
void compose_blocks(TextElement &page, bool is_own);

// Makes the page's text from its blocks', and all boxes and confidences from the words'.
void finish_page(TextElement &page, const Box &box);

}  // namespace gpuimg
