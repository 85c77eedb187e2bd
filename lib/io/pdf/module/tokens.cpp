#include "io/pdf/module/tokens.hpp"

#include <algorithm>
#include <array>

#include "core/header_text.hpp"

namespace gpuimg::pdf {
namespace {

using Kind = Token::Kind;

constexpr std::string_view kHexDigits = "0123456789abcdef";

bool is_space(char letter) {
  return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t' || letter == '\f' || letter == 0;
}

bool is_regular(char letter) {
  static constexpr std::array<bool, 256> kIsRegular = [] {
    std::array<bool, 256> table{};
    table.fill(true);
    for (const char special : std::string_view("\0 \n\r\t\f()<>[]{}/%", 16)) {
      table[static_cast<unsigned char>(special)] = false;
    }
    return table;
  }();
  return kIsRegular[static_cast<unsigned char>(letter)];
}

bool is_numeric(char letter) {
  return is_digit(letter) || letter == '.' || letter == '-' || letter == '+';
}

// -1 for what is no hexadecimal digit.
int hex_value(char letter) {
  const int lower = letter | 0x20;
  return is_digit(letter) ? letter - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

std::string name_value(std::string_view text) {
  std::string name;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '#' && i + 2 < text.size() && hex_value(text[i + 1]) >= 0 && hex_value(text[i + 2]) >= 0) {
      name += static_cast<char>(hex_value(text[i + 1]) << 4 | hex_value(text[i + 2]));
      i += 2;
    } else {
      name += text[i];
    }
  }
  return name;
}

std::string hex_string_value(std::string_view text) {
  std::string bytes;
  bool is_high = true;
  for (const char letter : text) {
    if (const int digit = hex_value(letter); digit >= 0) {
      if (is_high) {
        bytes += static_cast<char>(digit << 4);
      } else {
        bytes.back() = static_cast<char>(bytes.back() | digit);
      }
      is_high = !is_high;
    }
  }
  return bytes;
}

// `text` follows a backslash, and is not empty. Gives how many of its characters belong to the escape.
size_t append_escaped(std::string &bytes, std::string_view text) {
  constexpr std::string_view kLetters = "nrtbf";
  if (const size_t digits = std::min({text.find_first_not_of("01234567"), text.size(), size_t{3}});
      digits > 0) {
    int code = 0;
    for (const char digit : text.substr(0, digits)) {
      code = 8 * code + (digit - '0');
    }
    bytes += static_cast<char>(code);
    return digits;
  }
  if (text[0] == '\r' || text[0] == '\n') {
    return text.starts_with("\r\n") ? 2 : 1;
  }
  const size_t letter = kLetters.find(text[0]);
  bytes += letter == kLetters.npos ? text[0] : "\n\r\t\b\f"[letter];
  return 1;
}

std::string literal_string_value(std::string_view text) {
  text = text.substr(1, text.size() - (text.ends_with(')') ? 2 : 1));
  std::string bytes;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && i + 1 < text.size()) {
      i += append_escaped(bytes, text.substr(i + 1, 3));
    } else {
      bytes += text[i];
    }
  }
  return bytes;
}

}  // namespace

std::string Token::value() const {
  if (kind == Kind::name) {
    return name_value(text);
  }
  if (kind != Kind::string) {
    return {};
  }
  return text[0] == '<' ? hex_string_value(text) : literal_string_value(text);
}

void Tokens::skip_spaces() {
  while (position_ < text_.size() && (is_space(text_[position_]) || text_[position_] == '%')) {
    position_ = text_[position_] == '%' ? std::min(text_.find_first_of("\r\n", position_), text_.size())
                                        : position_ + 1;
  }
}

Token Tokens::take(Kind kind, size_t end) {
  const Token token{kind, text_.substr(position_, end - position_)};
  position_ += token.text.size();
  return token;
}

size_t Tokens::end_of_literal_string() const {
  size_t end = position_ + 1;
  for (size_t depth = 1; depth > 0 && end < text_.size(); ++end) {
    depth += text_[end] == '(' ? 1 : 0;
    depth -= text_[end] == ')' ? 1 : 0;
    end += text_[end] == '\\' ? 1 : 0;
  }
  return end;
}

Token Tokens::next() {
  skip_spaces();
  if (position_ == text_.size()) {
    return take(Kind::end, position_);
  }
  const char first = text_[position_];
  const auto end_of_run = [&](const auto &belongs) {
    return std::find_if_not(text_.begin() + position_ + 1, text_.end(), belongs) - text_.begin();
  };
  if (is_numeric(first)) {
    return take(Kind::number, end_of_run([](char letter) { return is_numeric(letter); }));
  }
  if (first == '/' || is_regular(first)) {
    return take(first == '/' ? Kind::name : Kind::word,
                end_of_run([](char letter) { return is_regular(letter); }));
  }
  if (first == '(') {
    return take(Kind::string, end_of_literal_string());
  }
  if (text_.substr(position_, 2) == "<<") {
    return take(Kind::bracket, position_ + 2);
  }
  return first == '<' ? take(Kind::string, std::min(text_.find('>', position_), text_.size()) + 1)
                      : take(Kind::bracket, position_ + 1);
}

// The data's length is not stated, so it ends at the first EI that operators follow.
void Tokens::skip_inline_image() {
  constexpr size_t kCheckedBytes = 12;
  const auto is_text = [](char letter) {
    return (letter >= ' ' && letter <= '~') || (is_space(letter) && letter != 0);
  };
  for (size_t at = text_.find("EI", position_); at != text_.npos; at = text_.find("EI", at + 1)) {
    const std::string_view after = text_.substr(at + 2, kCheckedBytes);
    if ((after.empty() || is_space(after[0])) && std::all_of(after.begin(), after.end(), is_text)) {
      position_ = at + 2;
      return;
    }
  }
  position_ = text_.size();
}

std::string hex_string(std::string_view bytes) {
  std::string text = "<";
  for (const char byte : bytes) {
    text += kHexDigits[(byte >> 4) & 0xF];
    text += kHexDigits[byte & 0xF];
  }
  return text + ">";
}

}  // namespace gpuimg::pdf
