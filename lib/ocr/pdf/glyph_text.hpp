// A page's words straight from its glyphs, which takes a fraction of pdftotext's time.
#pragma once

#include <optional>
#include <span>

#include "core/text.hpp"
#include "interface/pdf_file.hpp"

namespace gpuimg {

// Whether every character is known, and the order of the lines is beyond doubt.
bool are_regular(std::span<const PdfGlyph> glyphs);

// Gives words and lines as parse_own_text() would, but all in one paragraph; nothing unless the glyphs are
// regular. `to_pixels` is from the page's units.
std::optional<TextElement> glyph_text(std::span<const PdfGlyph> glyphs, const Affine &to_pixels);

}  // namespace gpuimg
