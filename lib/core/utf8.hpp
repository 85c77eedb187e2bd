// UTF-8, by utf8proc. Use its functions directly for classes of characters and normal forms.
#pragma once

#include <utf8proc.h>

#include <array>
#include <string>
#include <string_view>

namespace gpuimg {

constexpr char32_t kReplacementCharacter = 0xFFFD;

// The first character of a text that is not empty. A byte that is not valid counts as a replacement
// character.
struct FirstCharacter {
  explicit FirstCharacter(std::string_view text) {
    if (!text.empty() && (text[0] & 0x80) == 0) {
      code = static_cast<char32_t>(text[0]);
      is_valid = true;
      return;
    }
    utf8proc_int32_t found = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t *>(text.data()), std::ssize(text), &found);
    if (length > 0) {
      code = static_cast<char32_t>(found);
      bytes = static_cast<size_t>(length);
      is_valid = true;
    }
  }

  char32_t code = kReplacementCharacter;
  size_t bytes = 1;
  bool is_valid = false;
};

inline std::u32string decode_utf8(std::string_view text) {
  std::u32string characters;
  while (!text.empty()) {
    const FirstCharacter first(text);
    characters.push_back(first.code);
    text.remove_prefix(first.bytes);
  }
  return characters;
}

inline std::string encode_utf8(std::u32string_view characters) {
  std::string text;
  for (const char32_t character : characters) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const utf8proc_ssize_t length =
        utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
    text.append(bytes.begin(), bytes.begin() + length);
  }
  return text;
}

}  // namespace gpuimg
