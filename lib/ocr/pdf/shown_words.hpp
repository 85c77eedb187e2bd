#pragma once

#include "core/affine.hpp"
#include "core/text.hpp"
#include "core/view.hpp"

namespace gpuimg {

// One part of a page in 8-bit grey, drawn with its own text and without.
struct TwoDrawings {
  View with_text;
  View without_text;
  Affine from_page;  // from the pixels of the text's boxes
};

// Of the words that touch one of `doubts`, keeps those that show whole. What shows of the others is copied to
// `without_text`, to be read from there; the result says whether there was any.
bool keep_shown_words(TextElement &page, const std::vector<Box> &doubts, const TwoDrawings &drawings);

// Makes an area of a grey drawing white if it is all of one dark colour, as a box over a name is.
void erase_if_solid(const View &drawing, const Box &area);

}  // namespace gpuimg
