// Text that is safe to write, whatever bytes a file name or a language's character set holds.
#pragma once

#include <string>
#include <string_view>

namespace gpuimg {

constexpr char32_t kReplacementCharacter = 0xFFFD;

// Each byte that is not UTF-8, and each control character but tab and newline, becomes U+FFFD.
std::u32string printable_characters(std::string_view text);

// The same as UTF-8.
std::string printable(std::string_view text);
// For XML's content or attributes.
std::string escape_xml(std::string_view text);
// For a cell between tabs.
std::string escape_cell(std::string_view text);

// True for the letters of Hebrew, Arabic and their kin, but not for their digits.
bool runs_right_to_left(char32_t character);

}  // namespace gpuimg
