// How a page lies, by the lines that were read on it: what Tesseract's page modes 0 and 2 tell.
#pragma once

#include <string>

#include "gpuimg.h"

namespace cli::tesseract {

struct Orientation {
  int quarter_turns = 0;  // by which the text is turned anticlockwise
  double skew = 0;        // beyond those, in radians
  double confidence = 0;  // in the turn, on Tesseract's scale
  std::string script = "Unknown";
  double script_confidence = 0;
  double sure_share = 0;  // of the characters that were read, those in sure words
  double characters = 0;
  // From the report.
  double sureness = 0;
  double unread_share = 0;  // of the lines
};

// `document` is one page, which has words.
Orientation orientation_of(const gpuimg_document *document);

std::string orientation_text(const Orientation &orientation, int64_t page);
std::string skew_text(const Orientation &orientation);

}  // namespace cli::tesseract
