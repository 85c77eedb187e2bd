// As join(), but without a stream for each call, which would cost more than all else in writing a word.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <string>

namespace gpuimg {

// A number to at most `places` decimals and never with an exponent, which PDF and hOCR lack.
struct Decimal {
  double value = 0;
  int places = 2;  // up to 6
};

inline void append_part(std::string &text, std::string_view part) {
  text += part;
}

inline void append_part(std::string &text, char character) {
  text += character;
}

template <std::integral Integer>
void append_part(std::string &text, Integer number) {
  std::array<char, 24> digits{};
  text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

inline void append_part(std::string &text, const Decimal &number) {
  constexpr double kLargest = 1e12;
  int64_t unit = 1;
  for (int i = 0; i < number.places; ++i) {
    unit *= 10;
  }
  const double size = std::isnan(number.value) ? 0 : std::min(std::abs(number.value), kLargest);
  const int64_t steps = std::llround(size * static_cast<double>(unit));
  text += number.value < 0 && steps > 0 ? "-" : "";
  append_part(text, steps / unit);
  if (steps % unit != 0) {
    const size_t point = text.size();
    append_part(text, unit + steps % unit);  // its leading 1 keeps the zeros behind it
    text[point] = '.';
    text.resize(text.find_last_not_of('0') + 1);
  }
}

template <class... Parts>
void append(std::string &text, const Parts &...parts) {
  (append_part(text, parts), ...);
}

}  // namespace gpuimg
