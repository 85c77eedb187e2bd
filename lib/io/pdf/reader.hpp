// The PDFs among a source's files, for OCR and its outputs.
#pragma once

#include "interface/pdf_file.hpp"

namespace gpuimg {

class FileSource;

PdfBackend &pdf_backend();

bool is_pdf_page(const FileSource &files, int64_t page);

// These two are for such a page, and their errors name it.
std::shared_ptr<PdfFile> open_pdf(const FileSource &files, int64_t page);
PdfPage describe_pdf_page(const FileSource &files, int64_t page);

}  // namespace gpuimg
