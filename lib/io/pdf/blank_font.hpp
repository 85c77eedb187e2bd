// The font of the invisible text: each two-byte code is the Unicode character of that number, and all have
// one glyph, which covers nothing.
#pragma once

#include "io/pdf/object_writer.hpp"

namespace gpuimg {

constexpr double kGlyphAdvance = 0.5;  // of the font's size

// Gives the number of the font's dictionary.
int64_t add_blank_font(PdfObjects &objects);

}  // namespace gpuimg
