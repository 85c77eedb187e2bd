// The tokens of PDF text. qpdf's parser makes an object of each, which would cost more than pdftotext does.
#pragma once

#include <string>
#include <string_view>

namespace gpuimg::pdf {

struct Token {
  enum class Kind { end, number, name, string, bracket, word };

  Kind kind = Kind::end;
  std::string_view text;  // as it is written

  // Of a name, with its slash; of a string, its bytes. Escapes are resolved.
  [[nodiscard]] std::string value() const;
};

class Tokens {
 public:
  explicit Tokens(std::string_view text) : text_(text) {}

  Token next();
  // After the operator ID: moves past an inline image's data and its EI.
  void skip_inline_image();

  [[nodiscard]] size_t offset_of(const Token &token) const { return token.text.data() - text_.data(); }

 private:
  void skip_spaces();
  Token take(Token::Kind kind, size_t end);
  [[nodiscard]] size_t end_of_literal_string() const;

  std::string_view text_;
  size_t position_ = 0;
};

// `bytes` as a string in angle brackets.
std::string hex_string(std::string_view bytes);

}  // namespace gpuimg::pdf
