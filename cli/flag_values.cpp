#include "flag_values.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "library.hpp"

namespace cli {
namespace {

[[noreturn]] void refuse(const std::string &flag, const std::string &text, const std::string &wanted) {
  wrong_usage(flag + " is '" + text + "'; it takes " + wanted);
}

}  // namespace

std::vector<double> parse_numbers(const std::string &flag, const std::string &form, const std::string &text) {
  std::vector<double> numbers(std::count(form.begin(), form.end(), ',') + 1);
  const char *next = text.c_str();
  for (double &number : numbers) {
    char *end = nullptr;
    number = std::strtod(next, &end);
    if (end == next || !std::isfinite(number) || *end != (&number == &numbers.back() ? '\0' : ',')) {
      refuse(flag, text, (numbers.size() == 1 ? "the number " : "the numbers ") + form);
    }
    next = end + 1;
  }
  return numbers;
}

int64_t parse_size(const std::string &flag, const std::string &text) {
  char *end = nullptr;
  double bytes = std::strtod(text.c_str(), &end);
  std::string unit = end;
  std::transform(unit.begin(), unit.end(), unit.begin(), [](unsigned char c) { return std::toupper(c); });
  if (const size_t power = std::string("KMGT").find(unit[0]); power != std::string::npos) {
    bytes = std::ldexp(bytes, 10 * static_cast<int>(power + 1));
    unit.erase(0, unit.substr(1) == "IB" ? 2 : 1);
  }
  if (!(bytes >= 1 && bytes < 0x1p62) || !(unit.empty() || unit == "B")) {
    refuse(flag, text, "a size such as 500M or 2G");
  }
  return static_cast<int64_t>(bytes);
}

int32_t parse_jpeg_quality(const std::string &text) {
  int32_t quality = 0;
  const char *end = text.c_str() + text.size();
  if (std::from_chars(text.c_str(), end, quality).ptr != end || quality < 1 || quality > 100) {
    refuse("--jpeg-quality", text, "a whole number from 1 to 100");
  }
  return quality;
}

Shard parse_shard(const std::string &text) {
  Shard shard;
  if (text.empty()) {
    return shard;
  }
  const char *end = text.c_str() + text.size();
  auto read = std::from_chars(text.c_str(), end, shard.index);
  const bool has_slash = read.ec == std::errc() && *read.ptr == '/';
  if (has_slash) {
    read = std::from_chars(read.ptr + 1, end, shard.count);
  }
  if (!has_slash || read.ec != std::errc() || read.ptr != end || shard.index >= shard.count) {
    refuse("--shard", text, "I/N, with I from 0 to N - 1");
  }
  return shard;
}

}  // namespace cli
