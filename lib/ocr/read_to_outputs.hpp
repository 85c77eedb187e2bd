#pragma once

#include "ocr/ocr.hpp"
#include "ocr/output/page_writer.hpp"

namespace gpuimg {

// A whole OCR call: reads the pages, and gives each to `receive`, which may be empty, and then to the
// outputs. Outputs that have all their pages are kept even if the call then fails.
void read_to_outputs(Context &context, const PageSource &source, const OcrRequest &request,
                     const std::vector<OutputRequest> &wanted, const PageReceiver &receive, Report &report);

}  // namespace gpuimg
