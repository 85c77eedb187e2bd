// The characters of a simple font's codes. Only those of Western European text are known.
#pragma once

#include "io/pdf/module/objects.hpp"
#include "io/pdf/module/to_unicode.hpp"

namespace gpuimg::pdf {

// By code. A font without a named encoding has its own, which takes `opens_program` to be read if the font is
// embedded. Those of the 14 standard fonts are known.
std::vector<Spelling> read_encoding(const Object &font, bool is_standard, bool opens_program);

}  // namespace gpuimg::pdf
