#include "ocr/recognition/lone_letters.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "core/utf8.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

constexpr std::string_view kStandIn = " ";  // the text of no word that was read
// In nats. Any reading as one letter of the right shape is better than none.
constexpr float kUnreadWord = 2.5;
constexpr double kUnreadLetter = 4;

// Cyrillic and Greek letters that are printed like a Latin one or a digit.
constexpr std::u32string_view kShared = U"аеорсухіјѕАВЕКМНОРСТХІЈЅЗονΑΒΕΖΗΙΚΜΝΟΡΤΥΧ";
// Small letters. Those in neither list stay within the x-height.
constexpr std::u32string_view kRising = U"bdfhijkltбйёфβδζθλξάέήίόύώ";
constexpr std::u32string_view kFalling = U"gjpqyруфβγζημξρφχψςή";

utf8proc_category_t category_of(char32_t code) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(code));
}

bool is_among(std::u32string_view codes, char32_t code) {
  return codes.find(code) != std::u32string_view::npos;
}

// Those of a word, without the punctuation after it.
std::u32string codes_of(const Word &word) {
  std::u32string codes = decode_utf8(word.text);
  if (codes.size() > 1 && is_among(U".,;:", codes.back())) {
    codes.pop_back();
  }
  return codes;
}

bool is_one_letter(const std::u32string &codes) {
  return codes.size() == 1 &&
         (category_of(codes[0]) == UTF8PROC_CATEGORY_LL || category_of(codes[0]) == UTF8PROC_CATEGORY_LU);
}

// Of a character in the plain Latin, Russian or Greek alphabet, or a digit.
bool fits_its_ink(char32_t code, const Box &ink, const TextLine &line) {
  // In x-heights.
  constexpr double kLowestRising = 1.2;
  constexpr double kLeastFall = 0.22;
  const bool is_small =
      (code >= U'a' && code <= U'z') || (code >= U'а' && code <= U'я') || (code >= U'ά' && code <= U'ώ');
  const double baseline = line.baseline_at(layout::rect_of(ink).centre_x());
  const bool rises = baseline - static_cast<double>(ink.top) >= kLowestRising * line.x_height;
  const bool falls = static_cast<double>(ink.top + ink.height) - baseline >= kLeastFall * line.x_height;
  if (is_small) {
    return rises == is_among(kRising, code) && (falls == is_among(kFalling, code) || is_among(U"fдцщ", code));
  }
  return rises || !(category_of(code) == UTF8PROC_CATEGORY_LU || is_digit_of_any_script(code));
}

}  // namespace

std::vector<double> unread_ink(const ReadLine &line) {
  // In x-heights.
  constexpr double kNarrowestSpace = 0.35;
  constexpr double kLowestLetter = 0.7;
  constexpr double kNarrowestLetter = 0.3;
  struct InkWord {
    layout::Rect box;
    bool is_read = false;
  };
  const double size = line.place.x_height;
  std::vector<InkWord> inks;
  for (const Box &mark : line.place.marks) {
    const layout::Rect box = layout::rect_of(mark);
    if (inks.empty() || box.left - inks.back().box.right >= kNarrowestSpace * size) {
      inks.push_back({box});
    }
    inks.back().box.include(box);
  }
  size_t at = 0;
  for (const Word &word : inks.empty() ? std::span<const Word>() : line.reading.words) {
    for (size_t i = 0; i < word.steps.size(); ++i) {
      const double x = x_of_step(line.strip, word.steps[i] + 0.5);
      // What follows a space may show some way before its ink. Old books set a space before these marks.
      const bool is_spaced =
          (i == 0 && word.follows_space) || is_among(U";:!?", static_cast<uint8_t>(word.text[i]));
      if (is_spaced && inks[at].is_read && x > inks[at].box.right - size / 4 && at + 1 < inks.size() &&
          inks[at + 1].box.left - x < size) {
        ++at;
      }
      while (at + 1 < inks.size() && 2 * x > inks[at].box.right + inks[at + 1].box.left) {
        ++at;
      }
      inks[at].is_read = true;
    }
  }
  std::vector<double> middles;
  for (const InkWord &ink : inks) {
    if (!ink.is_read && ink.box.height() >= kLowestLetter * size &&
        ink.box.width() >= kNarrowestLetter * size) {
      middles.push_back(ink.box.centre_x());
    }
  }
  return middles;
}

ReadLine with_stand_ins(ReadLine line) {
  std::vector<Word> &words = line.reading.words;
  for (const double x : words.empty() ? std::vector<double>() : unread_ink(line)) {
    const auto step = static_cast<int32_t>(step_of_x(line.strip, x));
    const auto next =
        std::find_if(words.begin(), words.end(), [&](const Word &word) { return word.last_step() >= step; });
    if (next == words.end() ||
        (next->first_step() > step && (next == words.begin() || next->follows_space))) {
      const Word stand_in{.text = std::string(kStandIn),
                          .steps = {step},
                          .follows_space = true,
                          .language = words.front().language,
                          .cost = kUnreadWord};
      if (next != words.end()) {
        next->follows_space = true;
      }
      words.insert(next, stand_in);
    }
  }
  return line;
}

bool is_stand_in(const Word &word) {
  return word.text == kStandIn;
}

bool is_lone_foreign_letter(const Word &a, const Word &b) {
  constexpr double kFairlySure = 60;  // confidence
  const bool a_is_latin = a.language->script() == "Latin";
  const Word &latin = a_is_latin ? a : b;
  const Word &other = a_is_latin ? b : a;
  if (latin.language->script() != "Latin" || other.language->script() == "Latin" ||
      other.language->writing().letters != Writing::Letters::alphabetic) {
    return false;
  }
  const std::u32string latin_codes = codes_of(latin);
  const std::u32string other_codes = codes_of(other);
  if (is_stand_in(latin) || is_stand_in(other)) {
    return is_one_letter(latin_codes) || is_one_letter(other_codes);
  }
  if (is_one_letter(other_codes)) {
    // Capitals have too many near twins, such as V and У.
    if (category_of(other_codes[0]) == UTF8PROC_CATEGORY_LU && latin.confidence >= kFairlySure / 2) {
      return false;
    }
    // Two letters are no word that the other network knows, but what it has made of one that it lacks.
    return other.confidence >= kFairlySure &&
           !(is_among(kShared, other_codes[0]) && latin_codes.size() == 1) &&
           (latin_codes.size() == 1 || (latin_codes.size() == 2 && latin.confidence < kSureWord));
  }
  return is_one_letter(latin_codes) && latin.confidence >= kFairlySure && other_codes.size() == 1;
}

double cost_of_lone_word(const ReadLine &line, size_t index) {
  constexpr double kWrongShape = 1.5;
  const Word &word = line.reading.words[index];
  const FirstCharacter first(word.text);
  const bool is_misfit =
      first.bytes == word.text.size() && !fits_its_ink(first.code, word_boxes(line)[index], line.place);
  return (is_stand_in(word) ? kUnreadLetter : word.cost) + (is_misfit ? kWrongShape : 0);
}

}  // namespace gpuimg
