#pragma once

#include <vector>

#include "interface/pdf_rectangle.hpp"

namespace gpuimg {

// What a page draws that shows the structure of its text.
struct PdfArtwork {
  struct Shade {
    PdfRectangle area;
    double brightness = 0;  // from 0 to 1; negative if it is not known
  };

  std::vector<PdfRectangle> rules;   // thin, and along the page's sides
  std::vector<Shade> shades;         // filled rectangles, in the order in which they are drawn
  std::vector<PdfRectangle> curves;  // around the other paths
  std::vector<PdfRectangle> bold_text;
};

}  // namespace gpuimg
