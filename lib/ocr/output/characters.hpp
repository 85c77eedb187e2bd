// Text that is safe to write, whatever bytes a file name or a language's character set holds.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpuimg {

// Each byte that is not UTF-8, and each control character but tab and newline, becomes U+FFFD.
std::u32string printable_characters(std::string_view text);

// The same as UTF-8.
std::string printable(std::string_view text);
// For XML's content or attributes.
std::string escape_xml(std::string_view text);
// For the inside of a JSON string.
std::string escape_json(std::string_view text);
// For a cell between tabs.
std::string escape_cell(std::string_view text);

// True for the letters of Hebrew, Arabic and similar scripts, but not for their digits.
bool runs_right_to_left(char32_t character);
// True for the letters of all other scripts.
bool runs_left_to_right(char32_t character);
// By the letters of `text`.
bool is_mostly_right_to_left(std::u32string_view text);

// The indices of a line's characters as they stand from left to right. Given characters in that order, it
// gives their reading order.
std::vector<size_t> bidirectional_order(std::u32string_view line, bool is_right_to_left);

}  // namespace gpuimg
