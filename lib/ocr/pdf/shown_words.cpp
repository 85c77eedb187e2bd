#include "ocr/pdf/shown_words.hpp"

#include "core/utf8.hpp"
#include "ocr/pdf/page_words.hpp"

namespace gpuimg {
namespace {

constexpr int kLeastContrast = 10;  // grey levels
// In heights of the word's box: neighbouring lines may reach this far into it.
constexpr double kMargin = 0.18;
// In the same unit: no sound word has so wide a gap between its letters.
constexpr double kWidestGap = 0.7;

// Where along a word its text changes the drawing.
struct WordInk {
  int64_t length = 0;  // of the box, in pixels
  int64_t height = 0;
  int64_t inked = 0;
  int64_t widest_gap = 0;
};

WordInk measure(const Box &box, bool is_upright, double margin, const TwoDrawings &drawings) {
  WordInk ink{.length = is_upright ? box.height : box.width, .height = is_upright ? box.width : box.height};
  const auto skipped = static_cast<int64_t>(margin * static_cast<double>(ink.height));
  for (int64_t along = 0, gap = 0; along < ink.length; ++along) {
    bool has_ink = false;
    for (int64_t across = skipped; across < ink.height - skipped && !has_ink; ++across) {
      const int64_t x = box.left + (is_upright ? across : along);
      const int64_t y = box.top + (is_upright ? along : across);
      has_ink = std::abs(*drawings.with_text.at<uint8_t>(x, y) - *drawings.without_text.at<uint8_t>(x, y)) >=
                kLeastContrast;
    }
    gap = has_ink ? 0 : gap + 1;
    ink.inked += has_ink ? 1 : 0;
    ink.widest_gap = std::max(ink.widest_gap, gap);
  }
  return ink;
}

enum class Shown { whole, partly, not_at_all };

// Punctuation may lie high or low in its box, and leave most of it empty.
Shown judge(const TextElement &word, const Box &box, const TwoDrawings &drawings) {
  const std::u32string characters = decode_utf8(word.text);
  const bool has_letters = count_letters_and_digits(word.text) > 0;
  const bool is_upright = characters.size() > 2 && 2 * word.box.height > 3 * word.box.width;
  const WordInk ink = measure(box, is_upright, has_letters ? kMargin : 0, drawings);
  const auto height = static_cast<double>(ink.height);
  // A few pixels may be those of the next word's first letter.
  if (ink.inked == 0 ||
      (characters.size() > 1 && has_letters && static_cast<double>(ink.inked) < height / 8)) {
    return Shown::not_at_all;
  }
  return has_letters && static_cast<double>(ink.widest_gap) > kWidestGap * height ? Shown::partly
                                                                                  : Shown::whole;
}

}  // namespace

bool keep_shown_words(TextElement &page, const std::vector<Box> &doubts, const TwoDrawings &drawings) {
  const Box drawn{0, 0, drawings.with_text.width, drawings.with_text.height};
  std::vector<Box> partly_shown;
  keep_words(page, [&](const TextElement &word) {
    const Box box = overlap(mapped(drawings.from_page, word.box), drawn);
    const auto touches = [&](const Box &doubt) { return overlap(doubt, word.box).width > 0; };
    if (box.width == 0 || std::none_of(doubts.begin(), doubts.end(), touches)) {
      return true;
    }
    const Shown shown = judge(word, box, drawings);
    if (shown == Shown::partly) {
      partly_shown.push_back(box);
    }
    return shown == Shown::whole;
  });
  for (const Box &box : partly_shown) {
    for (int64_t y = box.top; y < box.top + box.height; ++y) {
      std::copy_n(drawings.with_text.at<uint8_t>(box.left, y), box.width,
                  drawings.without_text.at<uint8_t>(box.left, y));
    }
  }
  return !partly_shown.empty();
}

void erase_if_solid(const View &drawing, const Box &area) {
  constexpr int64_t kEdge = 2;  // pixels that may be blended with their surroundings
  constexpr uint8_t kLightestDark = 127;
  const auto grown = [&](int64_t margin) {
    return overlap(
        Box{area.left - margin, area.top - margin, area.width + 2 * margin, area.height + 2 * margin},
        {0, 0, drawing.width, drawing.height});
  };
  const Box inner = grown(-kEdge);
  const uint8_t colour = *drawing.at<uint8_t>(inner.left, inner.top);
  if (inner.width == 0 || colour > kLightestDark) {
    return;
  }
  for (int64_t y = inner.top; y < inner.top + inner.height; ++y) {
    const uint8_t *row = drawing.at<uint8_t>(inner.left, y);
    if (std::count(row, row + inner.width, colour) != inner.width) {
      return;
    }
  }
  const Box outer = grown(kEdge);
  for (int64_t y = outer.top; y < outer.top + outer.height; ++y) {
    std::fill_n(drawing.at<uint8_t>(outer.left, y), outer.width, UINT8_MAX);
  }
}

}  // namespace gpuimg
