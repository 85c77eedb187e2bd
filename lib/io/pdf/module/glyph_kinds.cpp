#include "io/pdf/module/glyph_kinds.hpp"

#include <algorithm>
#include <cstdint>

#include "io/pdf/module/tokens.hpp"

namespace gpuimg::pdf {
namespace {

constexpr uint32_t kMostCodesListed = 1 << 18;  // ranges may overlap

GlyphKind kind_of(uint32_t character) {
  if (character == '-') {
    return GlyphKind::hyphen;
  }
  if (character == ' ') {
    return GlyphKind::space;
  }
  const uint32_t small = character | 0x20;
  const bool is_symbol = character >= 0x2000 && character < 0x3040;
  const bool is_letter = (small >= 'a' && small <= 'z') || (character >= 0xC0 && !is_symbol);
  return is_letter ? GlyphKind::letter : GlyphKind::other;
}

// Of a code, or of the first character that it stands for.
uint32_t first_two_bytes(const Token &string) {
  uint32_t value = 0;
  for (const char byte : string.value().substr(0, 2)) {
    value = value << 8 | static_cast<uint8_t>(byte);
  }
  return value;
}

class KindTable {
 public:
  explicit KindTable(int code_bytes) {
    if (code_bytes == 1) {
      set(0, UINT8_MAX, 0);
    }
  }

  // Pairs of a code and its text.
  void read_characters(Tokens &tokens) {
    for (Token token = tokens.next(); token.kind == Token::Kind::string; token = tokens.next()) {
      const uint32_t code = first_two_bytes(token);
      set(code, code, first_two_bytes(tokens.next()));
    }
  }

  // The first and the last code, and then the first one's text or a list with each one's.
  void read_ranges(Tokens &tokens) {
    for (Token token = tokens.next(); token.kind == Token::Kind::string; token = tokens.next()) {
      uint32_t code = first_two_bytes(token);
      const uint32_t last = first_two_bytes(tokens.next());
      if (token = tokens.next(); token.kind == Token::Kind::string) {
        set(code, last, first_two_bytes(token));
        continue;
      }
      for (token = tokens.next(); token.kind == Token::Kind::string; token = tokens.next(), ++code) {
        set(code, std::min(code, last), first_two_bytes(token));
      }
    }
  }

  std::vector<GlyphKind> take() { return std::move(kinds_); }

 private:
  void set(uint32_t first, uint32_t last, uint32_t character) {
    for (uint32_t code = first; code <= last && listed_ < kMostCodesListed; ++code, ++listed_) {
      kinds_.resize(std::max<size_t>(kinds_.size(), code + 1));
      kinds_[code] = kind_of(character++);
    }
  }

  std::vector<GlyphKind> kinds_;
  uint32_t listed_ = 0;
};

}  // namespace

std::vector<GlyphKind> read_glyph_kinds(std::string_view cmap, int code_bytes) {
  KindTable table(code_bytes);
  Tokens tokens(cmap);
  for (Token token = tokens.next(); token.kind != Token::Kind::end; token = tokens.next()) {
    if (token.text == "beginbfchar") {
      table.read_characters(tokens);
    } else if (token.text == "beginbfrange") {
      table.read_ranges(tokens);
    }
  }
  return table.take();
}

}  // namespace gpuimg::pdf
