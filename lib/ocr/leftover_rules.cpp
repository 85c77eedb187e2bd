#include "ocr/leftover_rules.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

#include "core/utf8.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/line_account.hpp"
#include "ocr/proofreading/legibility.hpp"

namespace gpuimg {
namespace {

using layout::Leftover;
using layout::Lens;

// Beside digits. The other capitals are simple shapes, which drawings and stains have too.
constexpr std::string_view kLoneMarks = "{}ABCDEFGHJKMNPQRSW";
constexpr double kSureLoneMark = 88;
constexpr int64_t kEvidenceInAPicture = 6;  // sure letters; a known word counts two more
constexpr int64_t kMostMarksACharacter = 3;
constexpr double kSurenessOfLetters = 0.5;
constexpr double kSurenessOfWords = 0.7;

// Such a character is often a word by itself.
bool is_square(const Word &word) {
  return word.language->writing().letters == Writing::Letters::square && length_of(word.text) == 2 &&
         word.text.size() > 2;
}

bool is_number(std::string_view text) {
  return std::all_of(text.begin(), text.end(), is_digit);
}

// Pictures are searched in so many ways that short words turn up by chance.
bool is_convincing_in_a_picture(const LineReading &reading, size_t marks) {
  int64_t evidence = 0;
  for (const Word &word : reading.words) {
    evidence += is_square(word) && word.confidence >= kSureShortLine ? 1 : 0;
    evidence += is_real(word)
                    ? letters_in(word.text) + (word.is_known && word.confidence >= kSureShortLine ? 2 : 0)
                    : 0;
  }
  return evidence >= kEvidenceInAPicture && confidence_of(reading) >= kIllegible &&
         kMostMarksACharacter * length_of(reading) >= static_cast<int64_t>(marks);
}

// However unsure, a reading of dirt or texture does not spell several long words.
bool spells_words(const LineReading &reading) {
  constexpr int64_t kLongWord = 5;
  constexpr int64_t kSeveral = 12;  // letters
  int64_t letters = 0;
  for (const Word &word : reading.words) {
    const bool is_word = word.is_known && letters_in(word.text) >= kLongWord &&
                         std::none_of(word.text.begin(), word.text.end(), is_digit);
    letters += is_word ? letters_in(word.text) : 0;
  }
  return reading.sureness >= kSurenessOfWords && letters >= kSeveral && 2 * letters >= length_of(reading);
}

}  // namespace

void trim_doubtful_ends(ReadLine &line) {
  std::vector<Word> &words = line.reading.words;
  const auto is_scrap = [](const Word &word) {
    return letters_in(word.text) == 0 || word.confidence < (letters_in(word.text) > 2 ? 0
                                                            : is_square(word)         ? kGuesswork
                                                                                      : kSureShortLine);
  };
  const auto first = std::find_if_not(words.begin(), words.end(), is_scrap);
  if (std::none_of(words.begin(), words.end(), is_real)) {
    return;
  }
  const auto end = std::find_if_not(words.rbegin(), words.rend(), is_scrap).base();
  const double left = first == words.begin() ? -HUGE_VAL : parting(line, first - words.begin());
  const double right = end == words.end() ? HUGE_VAL : parting(line, end - words.begin());
  const auto is_outside = [&](const Box &mark) {
    return layout::rect_of(mark).centre_x() < left || layout::rect_of(mark).centre_x() >= right;
  };
  if (!std::all_of(line.place.marks.begin(), line.place.marks.end(), is_outside)) {
    std::erase_if(line.place.marks, is_outside);
    words = std::vector(first, end);
  }
}

bool is_convincing(const LineReading &reading, const Leftover &leftover) {
  if (reading.words.empty()) {
    return false;
  }
  const double confidence = confidence_of(reading);
  const std::string &first = reading.words.front().text;
  if (leftover.lens == Lens::closer) {
    return confidence >= kSureLine;
  }
  if (spells_words(reading)) {
    return true;
  }
  if (is_in_a_picture(leftover.lens)) {
    return is_convincing_in_a_picture(reading, leftover.line.marks.size());
  }
  if (leftover.lens == Lens::raised) {
    // No note has the number 0; that is a degree sign.
    return reading.words.size() == 1 && is_number(first) && first.front() != '0' &&
           first.size() == leftover.line.marks.size() && confidence >= kSureLine;
  }
  if (leftover.lens == Lens::respaced) {
    const auto tall = std::count_if(
        leftover.line.marks.begin(), leftover.line.marks.end(),
        [&](const Box &mark) { return static_cast<double>(mark.height) >= leftover.line.x_height; });
    const auto digits = std::count_if(first.begin(), first.end(), is_digit);
    return reading.words.size() == 1 && confidence >= kSureShortLine && digits == letters_in(first) &&
           digits <= tall && length_of(first) >= tall;
  }
  if (leftover.line.marks.size() == 1) {
    return length_of(reading) == 1 &&
           (is_digit_of_any_script(FirstCharacter(first).code) ||
            kLoneMarks.find(first) != std::string_view::npos) &&
           confidence >= kSureLoneMark;
  }
  if (2 * std::count_if(reading.words.begin(), reading.words.end(), is_real) >
      std::max<int64_t>(std::ssize(reading.words) - 1, 2)) {
    return true;
  }
  const int64_t letters = letters_in(reading);
  const auto marks =
      std::count_if(leftover.line.marks.begin(), leftover.line.marks.end(), [&](const Box &mark) {
        return static_cast<double>(3 * std::max(mark.width, mark.height)) >= leftover.line.x_height;
      });
  const bool covers_its_ink = 2 * length_of(reading) >= std::min<int64_t>(marks, kLongLine);
  return covers_its_ink && 3 * letters >= 2 * length_of(reading) &&
         (letters >= kShortLine ? confidence >= kSureLine : letters >= 2 && confidence >= kSureShortLine);
}

bool may_be_text(const ReadLine &line) {
  const int64_t marks = std::ssize(line.place.marks);
  const int64_t length = length_of(line.reading);
  // A network from gpuimg-train is unsure of each letter of another script, but passes over dirt.
  const bool has_each_mark = marks >= kLongLine && 4 * length >= 3 * marks;
  return line.place.marks.size() >= kMarksOfAWord &&
         (line.reading.sureness >= kSurenessOfLetters || has_each_mark) && length >= kShortLine &&
         kMostMarksACharacter * length >= marks;
}

bool is_guesswork(const LineReading &reading) {
  return confidence_of(reading) < kGuesswork &&
         !(reading.words.front().language->writing().has_signs() && reading.sureness >= kSurenessWithSigns);
}

}  // namespace gpuimg
