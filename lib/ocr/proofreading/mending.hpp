// What the page's ink shows better than the network does.
#pragma once

#include <span>

#include "ocr/layout/rect.hpp"
#include "ocr/recognition/page_text.hpp"

namespace gpuimg {

// Bullets, small capitals, an I that was read as a bar, a full stop that was read as a comma, and a double
// quote read as two single marks. `page` is what the line was cut from, which is grey if it was stretched or
// levelled.
void mend_punctuation(ReadLine &read, const Scan &page, bool was_bilevel);

// Minus signs, decimal points and a dot before a word, where the network has passed over them.
void mend_signs(ReadLine &line, const Scan &page);

// A piece of a line that is only a dash, as in an empty cell of a table, becomes one. So does a zero.
void mend_lone_cells(std::span<ReadLine> lines);

// Joins digits, and a minus and its digits, between which the ink shows no space.
void mend_spaces(ReadLine &line);

// Makes one word of the letters in a row of boxes.
void join_boxed_letters(ReadLine &line, const std::vector<layout::Rect> &combs);

// Marks and signs that the networks of Arabic, Indic and Thai scripts lack or double.
void mend_spelling(ReadLine &line);

// Removes the characters that the lists rule out. If the space is one, only wide gaps still part words.
void keep_to_lists(ReadLine &line);

}  // namespace gpuimg
