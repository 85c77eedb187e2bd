#pragma once

#include <string_view>

#include "core/header_text.hpp"

namespace gpuimg {

// The number that `text` starts with, as PDF writes them: a sign, digits and a point. The standard functions
// depend on the locale, or are missing in libc++.
inline double leading_decimal(std::string_view text) {
  constexpr size_t kMostCharacters = 40;
  text = text.substr(0, kMostCharacters);
  const bool is_negative = text.starts_with('-');
  double digits = 0;
  double unit = 1;
  bool has_point = false;
  for (size_t i = is_negative || text.starts_with('+') ? 1 : 0; i < text.size(); ++i) {
    if (is_digit(text[i])) {
      digits = 10 * digits + (text[i] - '0');
      unit *= has_point ? 10 : 1;
    } else if (text[i] == '.' && !has_point) {
      has_point = true;
    } else {
      break;
    }
  }
  return (is_negative ? -digits : digits) / unit;
}

}  // namespace gpuimg
