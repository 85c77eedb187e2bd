#include "ocr/output/characters.hpp"

#include <array>
#include <bit>

namespace gpuimg {
namespace {

constexpr std::string_view kReplacement = "\xEF\xBF\xBD";

struct Character {
  char32_t code = kReplacementCharacter;
  size_t bytes = 1;
};

bool is_printable(char32_t code) {
  const bool is_control = (code < 0x20 && code != '\t' && code != '\n') || (code >= 0x7F && code < 0xA0);
  const bool is_surrogate = code >= 0xD800 && code < 0xE000;
  return !is_control && !is_surrogate && code != 0xFFFE && code != 0xFFFF && code <= 0x10FFFF;
}

Character first_character(std::string_view text) {
  constexpr std::array<char32_t, 5> kLowestOfLength = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto ones = static_cast<size_t>(std::countl_one(lead));
  if (ones == 1 || ones > 4 || ones > text.size()) {
    return {};
  }
  char32_t code = lead & (0x7FU >> ones);
  for (size_t i = 1; i < ones; ++i) {
    if ((text[i] & 0xC0) != 0x80) {
      return {};
    }
    code = code << 6 | (text[i] & 0x3F);
  }
  if (code < kLowestOfLength.at(ones)) {
    return {};
  }
  return {is_printable(code) ? code : kReplacementCharacter, ones == 0 ? 1 : ones};
}

// `substitute` gives what stands for a printable character, or nothing to keep it.
std::string escape(std::string_view text, std::string_view (*substitute)(char32_t)) {
  std::string escaped;
  while (!text.empty()) {
    const Character next = first_character(text);
    const std::string_view other = next.code == kReplacementCharacter ? kReplacement : substitute(next.code);
    escaped += other.empty() ? text.substr(0, next.bytes) : other;
    text.remove_prefix(next.bytes);
  }
  return escaped;
}

std::string_view xml_reference(char32_t code) {
  switch (code) {
    case '&':
      return "&amp;";
    case '<':
      return "&lt;";
    case '>':
      return "&gt;";
    case '"':
      return "&quot;";
    case '\'':
      return "&#39;";
    case '\t':
      return "&#9;";
    case '\n':
      return "&#10;";
    default:
      return {};
  }
}

}  // namespace

std::u32string printable_characters(std::string_view text) {
  std::u32string characters;
  while (!text.empty()) {
    const Character next = first_character(text);
    characters += next.code;
    text.remove_prefix(next.bytes);
  }
  return characters;
}

std::string printable(std::string_view text) {
  return escape(text, [](char32_t) { return std::string_view(); });
}

std::string escape_xml(std::string_view text) {
  return escape(text, xml_reference);
}

std::string escape_cell(std::string_view text) {
  return escape(text,
                [](char32_t code) { return std::string_view(code == '\t' || code == '\n' ? " " : ""); });
}

bool runs_right_to_left(char32_t character) {
  const auto within = [character](char32_t first, char32_t last) {
    return character >= first && character <= last;
  };
  const bool is_digit = within(0x660, 0x66C) || within(0x6F0, 0x6F9);
  return !is_digit && (within(0x590, 0x8FF) || within(0xFB1D, 0xFDFF) || within(0xFE70, 0xFEFC) ||
                       within(0x10800, 0x10FFF) || within(0x1E800, 0x1EFFF));
}

}  // namespace gpuimg
