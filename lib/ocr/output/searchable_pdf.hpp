#pragma once

#include "ocr/output/page_writer.hpp"

namespace gpuimg {

// For GPUIMG_OUTPUT_PDF and GPUIMG_OUTPUT_TEXT_ONLY_PDF.
std::unique_ptr<PageWriter> make_searchable_pdf(const OutputRequest &request, const Reading &reading,
                                                Report &report);

}  // namespace gpuimg
