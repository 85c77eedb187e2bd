// What the networks of some scripts cannot spell.
#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/utf8.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/proofreading/mending.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

constexpr std::string_view kArabicComma = "،";
constexpr double kSlenderComma = 1.25;  // its least height over its width
// In heights of a tall letter.
constexpr double kLowestComma = 0.28;
constexpr double kTallestComma = 0.7;
constexpr double kWidestComma = 0.33;
constexpr double kOffBaseline = 0.4;

struct Respelling {
  std::string_view from;
  std::string_view to;
};

// Characters that were read as their parts, which never stand together.
constexpr std::array<Respelling, 19> kWholes{{
    {"\u0E4D\u0E32", "\u0E33"},  // Thai
    {"\u0E40\u0E40", "\u0E41"},
    {"\u0905\u093E", "\u0906"},  // Devanagari
    {"\u093E\u0947", "\u094B"},
    {"\u093E\u0948", "\u094C"},
    {"\u0985\u09BE", "\u0986"},  // Bengali
    {"\u0A05\u0A3E", "\u0A06"},  // Gurmukhi
    {"\u0A85\u0ABE", "\u0A86"},  // Gujarati
    {"\u0ABE\u0AC7", "\u0ACB"},
    {"\u0ABE\u0AC8", "\u0ACC"},
    {"\u0A86\u0AC7", "\u0A93"},
    {"\u0A85\u0AC7", "\u0A8F"},
    {"\u0B05\u0B3E", "\u0B06"},  // Oriya
    {"\u0D91\u0DD9", "\u0D93"},  // Sinhala
    {"\u0D85\u0DCF", "\u0D86"},
    {"\u1361\u1361", "\u1362"},  // Ethiopic
    {"''", "\""},
    {"\"\"", "\""},
    {",,", "„"},
}};

// Digits, and the letters and signs that look the same.
constexpr std::array<Respelling, 11> kLookalikeDigits{{
    {"\u0AE8", "\u0AB0"},  // Gujarati
    {"\u0AEB", "\u0AAA"},
    {"\u0BE7", "\u0B95"},  // Tamil
    {"\u0BE8", "\u0B89"},
    {"\u0BEB", "\u0BB0\u0BC1"},
    {"\u0BEC", "\u0B9A\u0BC1"},
    {"\u0BED", "\u0B8E"},
    {"\u0BEE", "\u0B85"},
    {"\u0C66", "\u0C02"},  // the anusvara of Telugu, Kannada and Malayalam
    {"\u0CE6", "\u0C82"},
    {"\u0D66", "\u0D02"},
}};

utf8proc_category_t category_of(char32_t code) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(code));
}

bool is_sign(char32_t code) {
  return category_of(code) == UTF8PROC_CATEGORY_MN || category_of(code) == UTF8PROC_CATEGORY_MC;
}

// Of a script without capitals; a sign counts.
bool is_letter(char32_t code) {
  return category_of(code) == UTF8PROC_CATEGORY_LO || is_sign(code);
}

// What the caller's lists rule out would be removed later, so the word stays as it was read.
bool may_have(const Word &word, std::string_view text) {
  return word.language->alphabet().allows(text);
}

void replace_all(Word &word, std::string_view from, std::string_view to) {
  for (size_t at = word.text.find(from); at != std::string::npos && may_have(word, to);
       at = word.text.find(from, at)) {
    word.replace(at, from.size(), to);
  }
}

// No letter takes the same sign twice, though a joiner may stand between the two.
void drop_doubled_signs(Word &word) {
  char32_t sign = 0;
  size_t sign_end = 0;
  for (size_t at = 0; at < word.text.size();) {
    const FirstCharacter next(std::string_view(word.text).substr(at));
    at += next.bytes;
    if (next.code == sign) {
      word.replace(sign_end, at - sign_end, "");
      at = sign_end;
    } else if (category_of(next.code) != UTF8PROC_CATEGORY_CF) {
      sign = category_of(next.code) == UTF8PROC_CATEGORY_MN ? next.code : 0;
      sign_end = at;
    }
  }
}

// What a character stands for, by its neighbours; empty if for itself. `after` may be the next word's first.
std::string_view meaning_of(std::string_view text, char32_t before, char32_t after, bool ends_word) {
  const bool follows_devanagari = is_letter(before) && before >= U'\u0900' && before <= U'\u097F';
  const bool letter_follows = is_letter(after) && !ends_word;
  if (text == ":" && follows_devanagari && (letter_follows || after == U'।' || after == U'॥')) {
    return "\u0903";  // the visarga
  }
  if (text == "5" && follows_devanagari && letter_follows) {
    return "ऽ";
  }
  const auto *digit = std::find_if(kLookalikeDigits.begin(), kLookalikeDigits.end(),
                                   [&](const Respelling &each) { return each.from == text; });
  if (digit == kLookalikeDigits.end() || (!ends_word && is_digit_of_any_script(after))) {
    return {};
  }
  // A number may have an ending, but no letters before it.
  return is_letter(before) ? digit->to : std::string_view();
}

void mend_lookalikes(Word &word, char32_t next_word) {
  char32_t before = 0;
  for (size_t at = 0; at < word.text.size();) {
    const std::string_view rest = std::string_view(word.text).substr(at);
    const size_t bytes = FirstCharacter(rest).bytes;
    const bool ends_word = bytes == rest.size();
    const char32_t after = ends_word ? next_word : FirstCharacter(rest.substr(bytes)).code;
    if (const std::string_view meaning = meaning_of(rest.substr(0, bytes), before, after, ends_word);
        !meaning.empty() && may_have(word, meaning)) {
      word.replace(at, bytes, meaning);
    }
    const FirstCharacter now(std::string_view(word.text).substr(at));
    before = now.code;
    at += now.bytes;
  }
}

// No word starts with a vowel sign. Oriya's first one, when it stands alone, is the full stop.
void attach_loose_signs(std::vector<Word> &words) {
  for (size_t i = words.size(); i-- > 1;) {
    if (words[i].text == "\u0B3E") {
      words[i].replace(0, std::string::npos, "।");
    } else if (is_sign(FirstCharacter(words[i].text).code) &&
               !words[i].language->writing().is_right_to_left && words[i].language == words[i - 1].language) {
      words[i - 1].append(words[i]);
      words.erase(words.begin() + static_cast<int64_t>(i));
    }
  }
}

// Many networks have only the hyphen, and give one or two for a dash.
void mend_dashes(ReadLine &line) {
  constexpr double kShortestDash = 1.3;  // in x-heights
  constexpr int64_t kSlenderDash = 5;    // its least width over its height
  const auto is_hyphens = [](const Word &word) {
    return (word.text == "-" || word.text.find("--") != std::string::npos) &&
           word.language->writing().has_signs() && may_have(word, "—");
  };
  std::vector<Word> &words = line.reading.words;
  if (std::none_of(words.begin(), words.end(), is_hyphens)) {
    return;
  }
  const std::vector<Box> boxes = word_boxes(line);
  for (size_t i = 0; i < words.size(); ++i) {
    const auto is_dash = [&](const Box &mark) {
      return mark.width >= kSlenderDash * mark.height &&
             static_cast<double>(mark.width) >= kShortestDash * line.place.x_height &&
             layout::rect_of(boxes[i]).holds(layout::rect_of(mark));
    };
    if (is_hyphens(words[i]) && std::any_of(line.place.marks.begin(), line.place.marks.end(), is_dash)) {
      const std::string &text = words[i].text;
      const size_t first = text == "-" ? 0 : text.find("--");
      words[i].replace(first, text.find_first_not_of('-', first) - first, "—");
    }
  }
}

// The stock networks lack the Hebrew hyphen, which is level with the top of the letters. They give a plain
// one for it, a yod or a quotation mark.
void mend_maqafs(ReadLine &line) {
  constexpr std::u32string_view kLookalikes = U"-י\"'";
  constexpr double kLeastWidth = 1.35;  // over its height
  // In x-heights.
  constexpr double kLowestMaqaf = 0.62;
  constexpr double kHighestMaqaf = 1.15;
  constexpr double kNarrowestMaqaf = 0.3;
  const TextLine &place = line.place;
  for (const Box &mark : place.marks) {
    const layout::Rect box = layout::rect_of(mark);
    const double baseline = place.baseline_at(box.centre_x());
    const auto is_above_or_below = [&](const Box &other) {
      return &other != &mark && 2 * layout::rect_of(other).x_overlap(box) > box.width();
    };
    if (box.width() < std::max(kLeastWidth * box.height(), kNarrowestMaqaf * place.x_height) ||
        baseline - box.bottom < kLowestMaqaf * place.x_height ||
        baseline - box.top > kHighestMaqaf * place.x_height ||
        std::any_of(place.marks.begin(), place.marks.end(), is_above_or_below)) {
      continue;
    }
    Word *nearest = nullptr;
    size_t nearest_at = 0;
    double least = box.width() / 2.0 + kNarrowestMaqaf * place.x_height;
    for (Word &word : line.reading.words) {
      for (size_t at = 0; at < word.text.size() && word.language->script() == "Hebrew";) {
        const FirstCharacter next(std::string_view(word.text).substr(at));
        const double distance = std::abs(x_of_step(line.strip, word.steps[at] + 0.5) - box.centre_x());
        const bool is_a_letter = next.code == U'י' && word.is_known;
        if (distance < least && !is_a_letter && kLookalikes.find(next.code) != std::u32string_view::npos) {
          std::tie(nearest, nearest_at, least) = std::tuple(&word, at, distance);
        }
        at += next.bytes;
      }
    }
    if (nearest != nullptr && may_have(*nearest, "־")) {
      nearest->replace(nearest_at, FirstCharacter(std::string_view(nearest->text).substr(nearest_at)).bytes,
                       "־");
    }
  }
}

// Most Cyrillic capitals and some Greek ones differ from their small letters only in size.
void mend_false_capitals(ReadLine &line) {
  constexpr std::u32string_view kOnlyLarger = U"ВГЖЗИКЛМНОПСТХЧШЭЮЯΚΟΠΤ";
  constexpr double kTallestSmallLetter = 1.12;  // in x-heights
  const auto is_small = [](char32_t code) { return category_of(code) == UTF8PROC_CATEGORY_LL; };
  const TextLine &place = line.place;
  for (size_t i = 0; i < line.reading.words.size(); ++i) {
    Word &word = line.reading.words[i];
    const FirstCharacter first(word.text);
    if (kOnlyLarger.find(first.code) == std::u32string_view::npos || first.bytes == word.text.size() ||
        !is_small(FirstCharacter(std::string_view(word.text).substr(first.bytes)).code)) {
      continue;
    }
    const layout::Rect box = layout::rect_of(word_boxes(line)[i]);
    const auto mark = std::find_if(place.marks.begin(), place.marks.end(),
                                   [&](const Box &each) { return each.left >= box.left; });
    const auto rise = [&](const Box &each) {
      return place.baseline_at(static_cast<double>(each.left)) - static_cast<double>(each.top);
    };
    const std::string small =
        encode_utf8(std::u32string(1, utf8proc_tolower(static_cast<utf8proc_int32_t>(first.code))));
    if (place.marks.end() - mark >= 2 &&
        rise(mark[0]) <= kTallestSmallLetter * std::min<double>(place.x_height, rise(mark[1])) &&
        static_cast<double>(mark->height) * kTallestSmallLetter >= place.x_height && may_have(word, small)) {
      word.replace(0, first.bytes, small);
    }
  }
}

// The network has learnt these signs for the letters that they look like, and no search finds such a word.
void mend_greek_letters(Word &word) {
  constexpr std::array<Respelling, 3> kSigns{{{"\u00B5", "μ"}, {"\u2206", "Δ"}, {"\u2126", "Ω"}}};
  if (word.language->script() != "Greek") {
    return;
  }
  const std::u32string codes = decode_utf8(word.text);
  if (std::any_of(codes.begin(), codes.end(), [](char32_t code) { return code >= U'Ά' && code <= U'ώ'; })) {
    for (const Respelling &sign : kSigns) {
      replace_all(word, sign.from, sign.to);
    }
  }
}

// It looks like a colon, which Armenian lacks.
void mend_armenian_stop(Word &word) {
  if (word.text.ends_with(':') && word.language->script() == "Armenian" && may_have(word, "։")) {
    const std::u32string codes = decode_utf8(word.text);
    if (codes.size() > 1 && codes.end()[-2] >= U'Ա' && codes.end()[-2] <= U'և') {
      word.replace(word.text.size() - 1, 1, "։");
    }
  }
}

// An exclamation mark has a dot of its own; one stroke is the full stop.
void mend_dandas(ReadLine &line) {
  std::vector<Word> &words = line.reading.words;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i].text != "!" || words[i].language->writing().letters != Writing::Letters::hanging ||
        !may_have(words[i], "।")) {
      continue;
    }
    const layout::Rect box = layout::rect_of(word_boxes(line)[i]);
    if (std::count_if(line.place.marks.begin(), line.place.marks.end(),
                      [&](const Box &mark) { return box.holds(layout::rect_of(mark)); }) == 1) {
      words[i].replace(0, 1, "।");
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
  std::vector<Word> &words = line.reading.words;
  std::for_each(words.begin(), words.end(), mend_armenian_stop);
  std::for_each(words.begin(), words.end(), mend_greek_letters);
  mend_false_capitals(line);
  if (std::none_of(words.begin(), words.end(),
                   [](const Word &word) { return word.language->writing().has_signs(); })) {
    return;
  }
  attach_loose_signs(words);
  mend_dashes(line);
  mend_dandas(line);
  if (std::any_of(words.begin(), words.end(),
                  [](const Word &word) { return word.language->script() == "Hebrew"; })) {
    mend_maqafs(line);
  }
  bool has_arabic = false;
  char32_t next_word = 0;
  for (size_t i = words.size(); i-- > 0;) {
    Word &word = words[i];
    const Writing &writing = word.language->writing();
    has_arabic = has_arabic || writing.letters == Writing::Letters::joined;
    if (writing.has_signs()) {
      drop_doubled_signs(word);
      for (const Respelling &whole : kWholes) {
        replace_all(word, whole.from, whole.to);
      }
    }
    if (writing.letters == Writing::Letters::hanging) {
      replace_all(word, "|", "।");
      replace_all(word, "।।", "॥");
      replace_all(word, "॥।", "॥");
    }
    mend_lookalikes(word, next_word);
    next_word = FirstCharacter(word.text).code;
  }
  if (has_arabic) {
    mend_arabic_commas(line);
  }
}

}  // namespace gpuimg
