#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "gpuimg.h"

namespace cli {

struct OcrFormat {
  std::string_view name;
  const char *extension;
  int32_t value;
};

inline constexpr std::array<OcrFormat, 8> kOcrFormats = {{{"txt", ".txt", GPUIMG_OUTPUT_TEXT},
                                                          {"hocr", ".hocr", GPUIMG_OUTPUT_HOCR},
                                                          {"tsv", ".tsv", GPUIMG_OUTPUT_TSV},
                                                          {"alto", ".xml", GPUIMG_OUTPUT_ALTO},
                                                          {"pdf", ".pdf", GPUIMG_OUTPUT_PDF},
                                                          {"md", ".md", GPUIMG_OUTPUT_MARKDOWN},
                                                          {"json", ".json", GPUIMG_OUTPUT_JSON},
                                                          {"page", ".page.xml", GPUIMG_OUTPUT_PAGE_XML}}};

// With Tesseract's names and extensions.
inline constexpr std::span<const OcrFormat> kTesseractFormats(kOcrFormats.data(), 5);

// Null if there is none.
inline const OcrFormat *find_ocr_format(std::string_view name,
                                        std::span<const OcrFormat> formats = kOcrFormats) {
  const auto found = std::find_if(formats.begin(), formats.end(),
                                  [&](const OcrFormat &format) { return format.name == name; });
  return found != formats.end() ? &*found : nullptr;
}

// By its extension. `name` is in lower case. Null if there is none.
inline const OcrFormat *ocr_format_of_file(std::string_view name) {
  const auto found = std::find_if(kOcrFormats.rbegin(), kOcrFormats.rend(),
                                  [&](const OcrFormat &format) { return name.ends_with(format.extension); });
  return found != kOcrFormats.rend() ? &*found : nullptr;
}

}  // namespace cli
