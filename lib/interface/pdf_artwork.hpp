#pragma once

#include <vector>

#include "interface/pdf_rectangle.hpp"

namespace gpuimg {

// What a page draws that shows the structure of its text.
struct PdfArtwork {
  std::vector<PdfRectangle> rules;   // thin, and along the page's sides
  std::vector<PdfRectangle> shades;  // filled rectangles
  std::vector<PdfRectangle> curves;  // around the other paths
  std::vector<PdfRectangle> bold_text;
};

}  // namespace gpuimg
