#include "ocr/recognition/logical_order.hpp"

#include <fribidi.h>

#include <algorithm>
#include <utility>

#include "core/utf8.hpp"
#include "ocr/proofreading/legibility.hpp"

namespace gpuimg {
namespace {

struct Glyph {
  char32_t code = 0;
  size_t word = 0;
  FriBidiLevel level = 0;
};

void find_levels(std::vector<Glyph> &glyphs, bool is_right_to_left) {
  std::vector<FriBidiCharType> types(glyphs.size());
  std::transform(glyphs.begin(), glyphs.end(), types.begin(), [](const Glyph &glyph) {
    const FriBidiCharType type = fribidi_get_bidi_type(glyph.code);
    // A number's parts stay together however it was typed, so no Arabic letter may make its digits Arabic.
    return type == FRIBIDI_TYPE_AL ? FriBidiCharType{FRIBIDI_TYPE_RTL} : type;
  });
  // A sign at the left of a number, with a space before it, is part of it.
  for (size_t i = 0; i + 1 < glyphs.size(); ++i) {
    if (types[i] == FRIBIDI_TYPE_ES && types[i + 1] == FRIBIDI_TYPE_EN &&
        (i == 0 || glyphs[i - 1].code == U' ')) {
      types[i] = FRIBIDI_TYPE_EN;
    }
  }
  std::vector<FriBidiLevel> levels(glyphs.size());
  FriBidiParType direction = is_right_to_left ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_LTR;
  if (fribidi_get_par_embedding_levels_ex(types.data(), nullptr, static_cast<FriBidiStrIndex>(types.size()),
                                          &direction, levels.data()) == 0) {
    throw std::bad_alloc();
  }
  for (size_t i = 0; i < glyphs.size(); ++i) {
    glyphs[i].level = levels[i];
  }
}

// Unicode's rule reverses the runs of each level from the highest down, so this goes from the lowest up.
void undo_reversals(std::vector<Glyph> &glyphs) {
  for (int level = 1;; ++level) {
    const auto is_in_run = [&](const Glyph &glyph) { return glyph.level >= level; };
    auto first = std::find_if(glyphs.begin(), glyphs.end(), is_in_run);
    if (first == glyphs.end()) {
      return;
    }
    while (first != glyphs.end()) {
      const auto end = std::find_if_not(first, glyphs.end(), is_in_run);
      std::reverse(first, end);
      first = std::find_if(end, glyphs.end(), is_in_run);
    }
  }
}

char32_t mirrored(char32_t code) {
  FriBidiChar other = code;
  fribidi_get_mirror_char(code, &other);
  return other;
}

}  // namespace

// The levels are found from left to right in either direction of line. A number to the right of a Latin word
// then belongs to it, as in "Windows 10".
std::vector<OrderedWord> in_logical_order(const std::vector<SeenWord> &line, bool is_right_to_left) {
  std::vector<Glyph> glyphs;
  for (size_t word = 0; word < line.size(); ++word) {
    glyphs.insert(glyphs.end(), static_cast<size_t>(line[word].spaces_before), {U' ', word});
    for (const char32_t code : decode_utf8(line[word].text)) {
      glyphs.push_back({code, word});
    }
  }
  find_levels(glyphs, is_right_to_left);
  undo_reversals(glyphs);
  std::vector<OrderedWord> words;
  int64_t spaces = 0;
  bool has_letter = false;
  for (const Glyph &glyph : glyphs) {
    if (glyph.code == U' ') {
      ++spaces;
      continue;
    }
    const bool is_letter = is_letter_or_digit(glyph.code);
    if (words.empty() || spaces > 0 || (is_letter && has_letter && glyph.word != words.back().source)) {
      words.push_back({"", std::exchange(spaces, 0), glyph.word});
      has_letter = false;
    }
    if (is_letter && !std::exchange(has_letter, true)) {
      words.back().source = glyph.word;
    }
    const bool is_mirrored = glyph.level % 2 == 1 && line[glyph.word].has_brackets_by_shape;
    words.back().text += encode_utf8(std::u32string(1, is_mirrored ? mirrored(glyph.code) : glyph.code));
  }
  return words;
}

}  // namespace gpuimg
