#include "io/pdf/module/to_unicode.hpp"

#include <algorithm>
#include <cstdint>
#include <string>

#include "io/pdf/module/tokens.hpp"

namespace gpuimg::pdf {
namespace {

constexpr uint32_t kMostCodesListed = 1 << 18;  // ranges may overlap

bool is_plain(char16_t character) {
  const auto lies_in = [&](char16_t first, char16_t end) { return character >= first && character < end; };
  return character >= ' ' && !lies_in(0x590, 0x900) && !lies_in(0xD800, 0xE000) && !lies_in(0xFB1D, 0xFF00);
}

uint32_t first_two_bytes(std::string_view bytes) {
  uint32_t value = 0;
  for (const char byte : bytes.substr(0, 2)) {
    value = value << 8 | static_cast<uint8_t>(byte);
  }
  return value;
}

// `step` is added to the last character.
Spelling spelling_of(std::string_view utf16, uint32_t step) {
  Spelling spelling{};
  const size_t count = (utf16.size() + 1) / 2;
  for (size_t i = 0; i < count && count <= spelling.size(); ++i) {
    spelling[i] = static_cast<char16_t>(first_two_bytes(utf16.substr(2 * i)) + (i + 1 == count ? step : 0));
    if (!is_plain(spelling[i])) {
      return {};
    }
  }
  return spelling;
}

class CmapReader {
 public:
  explicit CmapReader(std::vector<Spelling> &spellings) : spellings_(spellings) {}

  // Pairs of a code and its text.
  void read_characters(Tokens &tokens) {
    for (Token token = tokens.next(); token.kind == Token::Kind::string; token = tokens.next()) {
      const uint32_t code = first_two_bytes(token.value());
      set(code, code, tokens.next().value());
    }
  }

  // The first and the last code, and then the first one's text or a list with each one's.
  void read_ranges(Tokens &tokens) {
    for (Token token = tokens.next(); token.kind == Token::Kind::string; token = tokens.next()) {
      uint32_t code = first_two_bytes(token.value());
      const uint32_t last = first_two_bytes(tokens.next().value());
      if (token = tokens.next(); token.kind == Token::Kind::string) {
        set(code, last, token.value());
        continue;
      }
      for (token = tokens.next(); token.kind == Token::Kind::string; token = tokens.next(), ++code) {
        set(code, std::min(code, last), token.value());
      }
    }
  }

 private:
  void set(uint32_t first, uint32_t last, const std::string &text) {
    for (uint32_t code = first; code <= last && listed_ < kMostCodesListed; ++code, ++listed_) {
      spellings_.resize(std::max<size_t>(spellings_.size(), code + 1));
      spellings_[code] = spelling_of(text, code - first);
    }
  }

  std::vector<Spelling> &spellings_;
  uint32_t listed_ = 0;
};

}  // namespace

void read_to_unicode(std::string_view cmap, std::vector<Spelling> &spellings) {
  CmapReader reader(spellings);
  Tokens tokens(cmap);
  for (Token token = tokens.next(); token.kind != Token::Kind::end; token = tokens.next()) {
    if (token.text == "beginbfchar") {
      reader.read_characters(tokens);
    } else if (token.text == "beginbfrange") {
      reader.read_ranges(tokens);
    }
  }
}

}  // namespace gpuimg::pdf
