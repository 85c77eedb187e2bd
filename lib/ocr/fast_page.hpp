#pragma once

#include "ocr/page_work.hpp"

namespace gpuimg {

class Language;

// A page for the fast engine: finds its lines, has them read, and tries again where that went badly.
// `reads_vertical` says that the tools' Tesseract has a model for vertical lines.
std::unique_ptr<PageWork> make_fast_page(const PageTools &tools, const Language &language, int32_t page_mode,
                                         bool reads_vertical);

}  // namespace gpuimg
