// Boxes for pdftotext's plain text, from the page's glyphs. Where a page is set in long strings, pdftotext
// takes nearly twice as long to print the boxes as to find the text.
#pragma once

#include "core/text.hpp"
#include "interface/pdf_file.hpp"

namespace gpuimg {

// `text` is from parse_plain_text(), and `to_pixels` from the page's units. Gives what parse_own_text()
// would, or nothing unless the text and the glyphs match wholly.
std::optional<TextElement> place_text(std::string_view text, std::span<const PdfGlyph> glyphs,
                                      const Affine &to_pixels);

}  // namespace gpuimg
