#pragma once

#include <string_view>
#include <vector>

namespace gpuimg::pdf {

// Enough about a character to tell a hyphenated word from a dash or a minus sign.
enum class GlyphKind : char { letter, hyphen, space, other };

// By a font's code, from its ToUnicode CMap, which may be empty. A code of one byte that is not listed there
// is taken for Latin-1.
std::vector<GlyphKind> read_glyph_kinds(std::string_view cmap, int code_bytes);

}  // namespace gpuimg::pdf
