#pragma once

#include "io/pdf/module/merge.hpp"
#include "io/pdf/module/parsed_file.hpp"

namespace gpuimg::pdf {

// See PdfFile::start_merging. The caller holds the file's lock.
std::unique_ptr<PdfCopy> make_merged_copy(ParsedFile &file, Merge &merge, int64_t first_page,
                                          const std::string &title);

}  // namespace gpuimg::pdf
