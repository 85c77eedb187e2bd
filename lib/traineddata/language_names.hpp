#pragma once

#include <string>

namespace gpuimg::traineddata {

// Tesseract's name for a language that it publishes, from that name, an ISO code, a locale or the English
// name. Empty if there is none, even allowing for a typing error.
std::string published_name(const std::string &language);

}  // namespace gpuimg::traineddata
