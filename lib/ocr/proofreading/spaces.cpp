#include <algorithm>
#include <cmath>
#include <string>

#include "ocr/layout/boxes.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/proofreading/mending.hpp"
#include "ocr/recognition/language.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

// In heights of a capital.
constexpr double kLowestDigit = 0.8;
constexpr double kWidestGapAfterSign = 0.42;
constexpr double kWidestDigit = 0.9;
// A space between digits adds at least this share to the step from one to the next.
constexpr double kSpaceOverPitch = 0.22;
constexpr double kOffCell = 0.2;

constexpr size_t kOverlappingMarks = 4;

// The widest white between two places of a line, and the mark after it.
struct Gap {
  double width = 0;
  size_t next = 0;
};

Gap widest_gap(const TextLine &line, double from, double to) {
  Gap widest;
  const size_t first =
      std::partition_point(line.marks.begin(), line.marks.end(),
                           [&](const Box &mark) { return static_cast<double>(mark.left) <= from; }) -
      line.marks.begin();
  int64_t reached = line.marks.front().left;
  for (size_t i = first - std::min(first, kOverlappingMarks);
       i < line.marks.size() && static_cast<double>(reached) < to; ++i) {
    const Box &mark = line.marks[i];
    if (static_cast<double>(mark.left) > from && static_cast<double>(mark.left - reached) > widest.width) {
      widest = {static_cast<double>(mark.left - reached), i};
    }
    reached = std::max(reached, mark.left + mark.width);
  }
  return widest;
}

// Digits all take the same room, so the white beside a 1 may look like a space.
bool keeps_pitch(const TextLine &line, size_t next) {
  const double capital = line.x_height + line.ascent;
  const auto pitch_before = [&](size_t i) {
    if (i == 0 || i >= line.marks.size()) {
      return HUGE_VAL;
    }
    const layout::Rect left = layout::rect_of(line.marks[i - 1]);
    const layout::Rect right = layout::rect_of(line.marks[i]);
    const bool are_digits = std::min(left.height(), right.height()) >= kLowestDigit * capital &&
                            std::max(left.width(), right.width()) <= kWidestDigit * capital;
    return are_digits ? right.centre_x() - left.centre_x() : HUGE_VAL;
  };
  const double usual = std::min(pitch_before(next - 1), pitch_before(next + 1));
  return usual < capital && pitch_before(next) < (1 + kSpaceOverPitch) * usual;
}

Gap gap_before(const ReadLine &line, size_t word) {
  const std::vector<Word> &words = line.reading.words;
  return widest_gap(line.place, x_of_step(line.strip, words[word - 1].last_step() - 1),
                    x_of_step(line.strip, words[word].first_step() + 2));
}

// In type of fixed width, the distance from the middle of a mark to that of the next, over that from a
// `digit` to the mark after it; 0 if there are no such.
double cells_before(const TextLine &line, size_t mark, size_t digit) {
  if (mark == 0 || digit + 1 >= line.marks.size()) {
    return 0;
  }
  const auto x_of = [&](size_t i) { return layout::rect_of(line.marks[i]).centre_x(); };
  const double capital = line.x_height + line.ascent;
  const bool is_tall = static_cast<double>(line.marks[digit].height) >= kLowestDigit * capital;
  const double pitch = x_of(digit + 1) - x_of(digit);
  return is_tall && pitch > 0 && pitch < capital ? (x_of(mark) - x_of(mark - 1)) / pitch : 0;
}

bool is_one_cell(double cells) {
  return std::abs(cells - 1) <= kOffCell;
}

// A point, or a comma before three digits, that has a cell to itself.
bool is_separator_in_number(const ReadLine &line, size_t word) {
  const std::string &before = line.reading.words[word - 1].text;
  const std::string &after = line.reading.words[word].text;
  const bool is_thousands =
      before.ends_with(',') && std::find_if_not(after.begin(), after.end(), is_digit) - after.begin() == 3;
  if (before.size() < 2 || !is_digit(before[before.size() - 2]) || !(is_thousands || before.ends_with('.'))) {
    return false;
  }
  const size_t next = gap_before(line, word).next;
  return next >= 2 && is_one_cell(cells_before(line.place, next, next)) &&
         is_one_cell(cells_before(line.place, next - 1, next));
}

// A minus that was read as a word, though it stands as close to its number as the digits do to each other.
bool is_sign_of_next(const ReadLine &line, size_t word) {
  const double capital = line.place.x_height + line.place.ascent;
  if (line.reading.words[word - 1].text != "-") {
    return false;
  }
  const Gap gap = gap_before(line, word);
  return gap.width <= kWidestGapAfterSign * capital ||
         is_one_cell(cells_before(line.place, gap.next, gap.next));
}

// A consonant in upper case that stands close to the lower case after it. If the dictionary has only one of
// the two readings, that counts too.
bool is_initial_of_next(const ReadLine &line, size_t word) {
  // In heights of a capital.
  constexpr double kNarrowestSpace = 0.38;
  constexpr double kWidestGapInAWord = 0.5;
  constexpr std::string_view kConsonants = "BCDFGHJKLMNPQRSTVWXZ";
  const std::string &initial = line.reading.words[word - 1].text;
  const Word &rest = line.reading.words[word];
  if (initial.size() != 1 || kConsonants.find(initial[0]) == std::string_view::npos || rest.text[0] < 'a' ||
      rest.text[0] > 'z') {
    return false;
  }
  const bool is_word = rest.language->lexicon().knows(initial + rest.text);
  const double widest = is_word == rest.is_known ? kNarrowestSpace : is_word ? kWidestGapInAWord : 0;
  return gap_before(line, word).width < widest * (line.place.x_height + line.place.ascent);
}

}  // namespace

void mend_spaces(ReadLine &line) {
  std::vector<Word> &words = line.reading.words;
  for (size_t i = words.size(); i-- > 1;) {
    const bool continues_number =
        is_digit(words[i].text.front()) &&
        (is_digit(words[i - 1].text.back()) ? keeps_pitch(line.place, gap_before(line, i).next)
                                            : is_sign_of_next(line, i) || is_separator_in_number(line, i));
    if (continues_number || is_initial_of_next(line, i)) {
      words[i - 1].append(words[i]);
      words.erase(words.begin() + static_cast<int64_t>(i));
    }
  }
}

}  // namespace gpuimg
