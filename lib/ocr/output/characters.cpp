#include "ocr/output/characters.hpp"

#include <fribidi.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/utf8.hpp"

namespace gpuimg {
namespace {

bool is_printable(char32_t code) {
  const bool is_control = (code < 0x20 && code != '\t' && code != '\n') || (code >= 0x7F && code < 0xA0);
  return !is_control && code != 0xFFFE && code != 0xFFFF;
}

// `substitute` gives what stands for a printable character, or nothing to keep it.
std::string escape(std::string_view text, std::string_view (*substitute)(char32_t)) {
  std::string escaped;
  while (!text.empty()) {
    const FirstCharacter next(text);
    const std::string_view other =
        next.is_valid && is_printable(next.code) ? substitute(next.code) : "\uFFFD";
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
  std::u32string characters = decode_utf8(text);
  std::replace_if(characters.begin(), characters.end(), std::not_fn(is_printable), kReplacementCharacter);
  return characters;
}

std::string printable(std::string_view text) {
  return escape(text, [](char32_t) { return std::string_view(); });
}

std::string escape_xml(std::string_view text) {
  return escape(text, xml_reference);
}

std::string escape_json(std::string_view text) {
  return escape(text, [](char32_t code) {
    return std::string_view(code == '"'    ? "\\\""
                            : code == '\\' ? "\\\\"
                            : code == '\n' ? "\\n"
                            : code == '\t' ? "\\t"
                                           : "");
  });
}

std::string escape_cell(std::string_view text) {
  return escape(text,
                [](char32_t code) { return std::string_view(code == '\t' || code == '\n' ? " " : ""); });
}

bool runs_right_to_left(char32_t character) {
  const FriBidiCharType type = fribidi_get_bidi_type(character);
  return type == FRIBIDI_TYPE_RTL || type == FRIBIDI_TYPE_AL;
}

bool runs_left_to_right(char32_t character) {
  return fribidi_get_bidi_type(character) == FRIBIDI_TYPE_LTR;
}

bool is_mostly_right_to_left(std::u32string_view text) {
  return std::count_if(text.begin(), text.end(), runs_right_to_left) >
         std::count_if(text.begin(), text.end(), runs_left_to_right);
}

std::vector<size_t> bidirectional_order(std::u32string_view line, bool is_right_to_left) {
  const auto length = static_cast<FriBidiStrIndex>(line.size());
  std::vector<FriBidiCharType> types(line.size());
  std::transform(line.begin(), line.end(), types.begin(), fribidi_get_bidi_type);
  std::vector<FriBidiLevel> levels(line.size());
  std::vector<FriBidiStrIndex> order(line.size());
  std::iota(order.begin(), order.end(), 0);
  FriBidiParType direction = is_right_to_left ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_LTR;
  if (fribidi_get_par_embedding_levels_ex(types.data(), nullptr, length, &direction, levels.data()) == 0 ||
      fribidi_reorder_line(0, types.data(), length, 0, direction, levels.data(), nullptr, order.data()) ==
          0) {
    throw std::bad_alloc();
  }
  return {order.begin(), order.end()};
}

}  // namespace gpuimg
