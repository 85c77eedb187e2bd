// Lists and config files, as editors and shells save them: UTF-8, or UTF-16 with a byte order mark.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gpuimg {

// Whether it has no control characters other than white space.
bool is_plain_text(std::string_view bytes);

// The lines that are not blank, in UTF-8; at most `most`. They may end with LF, CR or both.
std::vector<std::string> text_lines(std::string_view bytes, int64_t most = INT64_MAX);

}  // namespace gpuimg
