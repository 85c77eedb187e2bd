// The measures of the fonts that every PDF reader has, which a file need not state.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace gpuimg::pdf {

// In thousandths of the font's size.
struct StandardFont {
  static constexpr size_t kFirstCode = 32;
  using Widths = std::array<int16_t, 256 - kFirstCode>;  // in WinAnsiEncoding

  int ascent = 0;
  int descent = 0;
  Widths widths{};
};

// `name` is a /BaseFont, with its slash. Nothing for Symbol and ZapfDingbats, which have no such encoding.
std::optional<StandardFont> standard_font(std::string_view name);

}  // namespace gpuimg::pdf
