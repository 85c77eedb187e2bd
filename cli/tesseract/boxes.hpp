#pragma once

#include <string>

#include "gpuimg.h"

namespace cli::tesseract {

// Tesseract's box file for a document of one page. A word's box is shared evenly among its characters.
std::string box_text(const gpuimg_document *document);

}  // namespace cli::tesseract
