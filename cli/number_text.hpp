#pragma once

#include <array>
#include <charconv>
#include <string>

namespace cli {

// Appends the fewest digits that read back as `number`, whatever the locale.
template <class Number>
void append_number(std::string &text, Number number) {
  std::array<char, 32> digits;
  text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

}  // namespace cli
