#pragma once

#include "interface/pdf_file.hpp"
#include "ocr/output/page_writer.hpp"

namespace gpuimg {

// How a searchable PDF is made of the PDFs among its pages.
struct PdfPlan {
  enum class Kind {
    images,  // there are none
    copy,    // of one file, or of some of its pages
    update,  // the file's own bytes, and then the changes
    merge,
  };

  Kind kind = Kind::images;
  PdfTraits traits;  // of the one file
};

// Refuses, with GPUIMG_ERROR_UNSUPPORTED, a PDF that would lose a signature, encryption or a form.
PdfPlan plan_pdf(const OutputRequest &request, const Reading &reading);

}  // namespace gpuimg
