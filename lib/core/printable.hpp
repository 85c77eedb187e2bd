#pragma once

#include <array>
#include <cstdio>

#include "core/utf8.hpp"

namespace gpuimg {

// Characters that steer a terminal, end a line, or reverse the text after them.
inline bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

// Writes control characters as \n, \x1b or \u202e. File names may hold any, and messages hold file names.
// A second call changes nothing, and a text without any is not reallocated.
inline void escape_controls(std::string &text) {
  for (size_t place = 0; place < text.size();) {
    const FirstCharacter first(std::string_view(text).substr(place));
    const unsigned code = first.is_valid ? first.code : static_cast<uint8_t>(text[place]);
    if (!is_control(code)) {
      place += first.bytes;
      continue;
    }
    std::array<char, 12> number{};
    std::snprintf(number.data(), number.size(), code < 0x100 ? "\\x%02x" : "\\u%04x", code);
    text.replace(place, first.bytes, code == '\n' ? "\\n" : code == '\t' ? "\\t" : number.data());
  }
}

inline std::string printable(std::string text) {
  escape_controls(text);
  return text;
}

}  // namespace gpuimg
