#pragma once

#include "io/pdf/module/parsed_file.hpp"
#include "io/pdf/module/survey.hpp"

namespace gpuimg::pdf {

// Follows the operators of a page and of its annotations. The caller holds the file's lock.
Survey survey_page(ParsedFile &file, const Page &page, bool lists_glyphs = false);

// The operators of a form, or of a page's /Contents. Nothing if they are over `most` bytes, or cannot be
// unpacked at all.
std::optional<std::string> read_content(const Object &contents, int64_t most);

}  // namespace gpuimg::pdf
