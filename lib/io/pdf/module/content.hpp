#pragma once

#include "io/pdf/module/image.hpp"

namespace gpuimg::pdf {

struct ExaminedPage {
  PdfPage page;
  std::optional<ImageStream> image;  // behind the page's
};

// Follows a page's operators far enough to tell whether it has text, and whether it is just a scan.
ExaminedPage examine_page(const Page &page, const Limits &limits, int64_t file_bytes);

}  // namespace gpuimg::pdf
