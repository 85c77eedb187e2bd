#pragma once

#include "io/pdf/module/examined_pages.hpp"

namespace gpuimg::pdf {

std::unique_ptr<PdfExcerpt> make_excerpt(ParsedFile &file, ExaminedPages &examined, PdfTarget &target,
                                         int64_t tree);

}  // namespace gpuimg::pdf
