#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "gpuimg.h"

namespace cli {

// The names and extensions are Tesseract's.
struct OcrFormat {
  std::string_view name;
  const char *extension;
  int32_t value;
};

constexpr std::array<OcrFormat, 5> kOcrFormats = {{{"txt", ".txt", GPUIMG_OUTPUT_TEXT},
                                                   {"hocr", ".hocr", GPUIMG_OUTPUT_HOCR},
                                                   {"tsv", ".tsv", GPUIMG_OUTPUT_TSV},
                                                   {"alto", ".xml", GPUIMG_OUTPUT_ALTO},
                                                   {"pdf", ".pdf", GPUIMG_OUTPUT_PDF}}};

// Null if there is none.
inline const OcrFormat *find_ocr_format(std::string_view name) {
  const auto found = std::find_if(kOcrFormats.begin(), kOcrFormats.end(),
                                  [&](const OcrFormat &format) { return format.name == name; });
  return found != kOcrFormats.end() ? &*found : nullptr;
}

// `extension` is in lower case, with its dot. Null if there is none.
inline const OcrFormat *ocr_format_of_extension(std::string_view extension) {
  const auto found = std::find_if(kOcrFormats.begin(), kOcrFormats.end(),
                                  [&](const OcrFormat &format) { return format.extension == extension; });
  return found != kOcrFormats.end() ? &*found : nullptr;
}

}  // namespace cli
