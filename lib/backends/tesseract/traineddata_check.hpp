#pragma once

#include <span>
#include <string>

namespace gpuimg::tess {

// Tesseract aborts the process on a network that it cannot parse, and trusts the indices in dictionaries.
// This walks those parts of a .traineddata file first, and throws GPUIMG_ERROR_MODEL for any fault in them.
void check_traineddata(std::span<const char> file, const std::string &path);

}  // namespace gpuimg::tess
