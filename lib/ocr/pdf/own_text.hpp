// A PDF page's own text, as pdftotext finds it.
#pragma once

#include "core/text.hpp"
#include "io/pdf/poppler.hpp"

namespace gpuimg {

// For the page's text, and for its text on top if it has any.
PopplerTask text_task(const PdfPage &found, int64_t page);

// For the page's text without boxes. Printing those costs pdftotext up to twice as much as all the rest.
PopplerTask plain_text_task(const PdfPage &found, int64_t page);

// From that task's output. Nothing if some of it runs from right to left, which takes boxes to be put in
// order.
std::optional<std::string> parse_plain_text(const std::vector<uint8_t> &bytes);

// Here rectangles are in pixels, so `bottom` is the first row.
struct OwnWord {
  std::string text;
  PdfRectangle area;
};

// Of words in reading order. `turns` are the line's quarter turns, clockwise.
TextElement own_line(std::vector<OwnWord> words, int turns);

// From what `pdftotext -bbox-layout` writes for one page. Elements above a line have boxes but no text.
TextElement parse_own_text(std::vector<uint8_t> xml, double pixels_per_unit);

// Whether the page's fonts give codes that are no characters, so that it is better read from its pixels.
bool is_garbled(std::string_view text);
bool is_garbled(const TextElement &page);

}  // namespace gpuimg
