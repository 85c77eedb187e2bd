// The text of a list of files, as editors and shells save it.
#pragma once

#include "core/byte_order.hpp"
#include "core/header_text.hpp"

namespace gpuimg {

inline void append_utf8(std::string &text, uint32_t code) {
  const int followers = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((followers > 0 ? 0xFF80 >> followers : 0) | code >> 6 * followers);
  for (int i = followers - 1; i >= 0; --i) {
    text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
  }
}

// Without a byte order mark. Windows PowerShell writes UTF-16.
inline std::string list_as_utf8(std::string_view bytes) {
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  if (!big_endian && !bytes.starts_with("\xFF\xFE")) {
    return std::string(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  }
  std::string text;
  for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
    uint32_t code = number_at(bytes, i, 2, big_endian);
    if ((code & 0xFC00) == 0xD800) {
      i += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (number_at(bytes, i, 2, big_endian) & 0x3FF));
    }
    append_utf8(text, code);
  }
  return text;
}

inline bool is_plain_text(std::string_view bytes) {
  const std::string text = list_as_utf8(bytes);
  return std::none_of(text.begin(), text.end(), [](char letter) {
    return static_cast<uint8_t>(letter) < ' ' && kSpaces.find(letter) == std::string_view::npos;
  });
}

// The lines that are not blank; at most `most`. They end with LF, CR or both.
inline std::vector<std::string> list_lines(std::string_view bytes, int64_t most) {
  std::string text = list_as_utf8(bytes);
  std::replace(text.begin(), text.end(), '\r', '\n');
  std::vector<std::string> lines;
  for (std::string_view rest = text; !rest.empty() && std::ssize(lines) < most;) {
    if (const std::string_view line = take_line(rest); line.find_first_not_of(kSpaces) != line.npos) {
      lines.emplace_back(line);
    }
  }
  return lines;
}

}  // namespace gpuimg
