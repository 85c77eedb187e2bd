// What the networks of some scripts cannot spell.
#include "core/utf8.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/proofreading/mending.hpp"

namespace gpuimg {
namespace {

constexpr std::string_view kArabicComma = "،";
constexpr double kSlenderComma = 1.25;  // its least height over its width
// In heights of a tall letter.
constexpr double kLowestComma = 0.28;
constexpr double kTallestComma = 0.7;
constexpr double kWidestComma = 0.33;
constexpr double kOffBaseline = 0.4;

void replace_all(Word &word, std::string_view from, std::string_view to) {
  for (size_t at = word.text.find(from); at != std::string::npos; at = word.text.find(from, at)) {
    word.replace(at, from.size(), to);
  }
}

// No letter takes the same sign twice, though a joiner may stand between the two.
void drop_doubled_signs(Word &word) {
  constexpr char32_t kNonJoiner = 0x200C;
  char32_t sign = 0;
  size_t sign_end = 0;
  for (size_t at = 0; at < word.text.size();) {
    const FirstCharacter next(std::string_view(word.text).substr(at));
    at += next.bytes;
    if (next.code == sign) {
      word.replace(sign_end, at - sign_end, "");
      at = sign_end;
    } else if (next.code != kNonJoiner) {
      sign =
          utf8proc_category(static_cast<utf8proc_int32_t>(next.code)) == UTF8PROC_CATEGORY_MN ? next.code : 0;
      sign_end = at;
    }
  }
}

// Whether the word's leftmost mark stands upright on the baseline, by itself and about half as high as a
// letter. A full stop is round, and the letter hamza is mostly wider than high.
bool ends_in_comma(const TextLine &line, const Box &word) {
  const auto mark = std::find_if(line.marks.begin(), line.marks.end(),
                                 [&](const Box &each) { return each.left >= word.left; });
  if (mark == line.marks.end() || mark + 1 == line.marks.end()) {
    return false;
  }
  const layout::Rect box = layout::rect_of(*mark);
  const double size = line.x_height + line.ascent;
  return box.height() >= kSlenderComma * box.width() && box.width() <= kWidestComma * size &&
         box.height() <= kTallestComma * size && box.height() >= kLowestComma * size &&
         std::abs(static_cast<double>(box.bottom) - line.baseline_at(box.left)) <= kOffBaseline * size &&
         static_cast<double>(mark[1].left) >= box.centre_x();
}

// The stock networks have no Arabic comma, and give one of a few other marks for it.
void mend_arabic_commas(ReadLine &line) {
  constexpr std::array<std::string_view, 5> kLookalikes{".", ",", "ء", "»", "«"};
  const std::vector<Box> boxes = word_boxes(line);
  for (size_t i = 0; i < boxes.size(); ++i) {
    Word &word = line.reading.words[i];
    if (word.language->writing().letters != Writing::Letters::joined) {
      continue;
    }
    const std::string_view last = std::string_view(word.text).substr(0, FirstCharacter(word.text).bytes);
    const bool follows_letter = word.text.size() == last.size() || !is_digit(word.text[last.size()]);
    const bool is_hamza = last == "ء" && word.is_known;
    if (!is_hamza && std::find(kLookalikes.begin(), kLookalikes.end(), last) != kLookalikes.end() &&
        ((last == "," && follows_letter) || ends_in_comma(line.place, boxes[i]))) {
      word.replace(0, last.size(), kArabicComma);
    }
  }
}

}  // namespace

void mend_spelling(ReadLine &line) {
  bool has_arabic = false;
  for (Word &word : line.reading.words) {
    const Writing &writing = word.language->writing();
    has_arabic = has_arabic || writing.letters == Writing::Letters::joined;
    if (writing.has_signs()) {
      drop_doubled_signs(word);
      replace_all(word, "\u0E4D\u0E32", "\u0E33");  // Thai's vowel am, from its two parts
    }
    if (writing.letters == Writing::Letters::hanging) {
      replace_all(word, "|", "।");
      replace_all(word, "।।", "॥");
      replace_all(word, "॥।", "॥");
    }
  }
  if (has_arabic) {
    mend_arabic_commas(line);
  }
}

}  // namespace gpuimg
