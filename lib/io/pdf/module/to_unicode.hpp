#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace gpuimg::pdf {

// The characters that a font's code stands for, followed by zeros. A ligature has several.
using Spelling = std::array<char16_t, 3>;

// Sets the codes that a ToUnicode CMap lists. Those get no characters that have a control character, one that
// runs from right to left or one beyond U+FFFF, or too many.
void read_to_unicode(std::string_view cmap, std::vector<Spelling> &spellings);

}  // namespace gpuimg::pdf
