// How a page lies, by the lines that were read on it: what Tesseract's page modes 0 and 2 tell.
#pragma once

#include <string>

#include "gpuimg.h"

namespace cli::tesseract {

struct Orientation {
  int quarter_turns = 0;  // by which the text is turned anticlockwise
  double skew = 0;        // beyond those, in radians
  double lead = 0;        // of that turn over the next, in words, each counted by its confidence
  double confidence = 0;  // of the words, 0 to 100
  std::string script;     // of most letters
  double script_share = 0;
};

// `page` is the number of an element that has words.
Orientation orientation_of(const gpuimg_document *document, int64_t page);

std::string orientation_text(const Orientation &orientation, int64_t page);
std::string skew_text(const Orientation &orientation);

}  // namespace cli::tesseract
