// Words and numbers in the text of headers and names, whatever locale the program has set.
#pragma once

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace gpuimg {

constexpr std::string_view kSpaces = " \t\n\v\f\r";

inline bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

inline std::string lower_case(std::string text) {
  for (char &letter : text) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return text;
}

// What follows the first `key`; nothing without one.
inline std::string_view text_after(std::string_view text, std::string_view key) {
  const size_t place = text.find(key);
  return place == std::string_view::npos ? std::string_view() : text.substr(place + key.size());
}

// Removes the first line from `text`, and returns it without its LF or CRLF.
inline std::string_view take_line(std::string_view &text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0));
}

// The whole number that `text` starts with, at most 2^31; `absent` if there is none.
inline int64_t leading_count(std::string_view text, int64_t absent = 0) {
  int64_t count = 0;
  size_t digits = 0;
  for (; digits < text.size() && is_digit(text[digits]); ++digits) {
    count = std::min(count * 10 + (text[digits] - '0'), int64_t{1} << 31);
  }
  return digits > 0 ? count : absent;
}

// The numbers of "3, 200, 100", up to the first thing that is none.
inline std::vector<int64_t> leading_counts(std::string_view text) {
  constexpr size_t kMost = 64;
  std::vector<int64_t> counts;
  while (counts.size() < kMost && !text.empty() && is_digit(text[0])) {
    counts.push_back(leading_count(text));
    text.remove_prefix(std::min(text.find_first_not_of("0123456789"), text.size()));
    text.remove_prefix(std::min(text.find_first_not_of("L, "), text.size()));  // Python 2 wrote 3L
  }
  return counts;
}

// Of counts that are at most 2^32. It stops growing at 2^62.
inline int64_t product_of(const std::vector<int64_t> &counts) {
  constexpr int64_t kMost = int64_t{1} << 62;
  int64_t product = 1;
  for (const int64_t count : counts) {
    product = count > 0 && product > kMost / count ? kMost : product * count;
  }
  return product;
}

// The size of the real number that `text` starts with; 0 if there is none.
inline double leading_length(std::string_view text) {
  std::istringstream stream{std::string(text.substr(0, 64))};
  stream.imbue(std::locale::classic());
  stream.exceptions(std::ios::badbit);  // or a failed allocation would pass for no number
  double value = 0;
  return stream >> value && std::isfinite(value) ? std::abs(value) : 0;
}

inline std::string length_text(double value) {
  return join(std::setprecision(10), value);
}

}  // namespace gpuimg
