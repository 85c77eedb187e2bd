#include <cmath>
#include <iterator>
#include <string_view>

#include "core/utf8.hpp"
#include "ocr/layout/blobs.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/proofreading/greys.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/proofreading/mending.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

constexpr std::string_view kBullet = "•";

// In x-heights.
constexpr double kSmallestStop = 0.15;
constexpr double kDeepestStop = 0.15;
constexpr double kReachPastComma = 0.7;
constexpr double kSmallestBullet = 0.35;
constexpr double kLargestBullet = 1.1;
constexpr double kLowestBullet = 0.4;  // of its middle
constexpr double kHighestBullet = 0.9;
constexpr double kCapitalTolerance = 0.16;     // of its height
constexpr double kLettersBesideBar = 2;        // sure ones; a bar on its own is a rule
constexpr double kTallestSmallCapital = 0.85;  // in heights of a capital
constexpr double kWidestStop = 1.5;            // over its height
constexpr double kStopBesideComma = 0.7;       // its height over a comma's, at most

// The limits of a full stop. They are closer on a grey page, where a comma's tail may be too pale to count.
struct Stop {
  double deepest;  // below the baseline, in x-heights
  double tallest;  // over its width
  double largest;  // in x-heights
};
constexpr Stop kGreyStop{kDeepestStop, 1.25, 1};
constexpr Stop kBilevelStop{0.24, 1.4, 0.42};

bool starts_with_letter(std::string_view text) {
  return !text.empty() && is_letter_or_digit(FirstCharacter(text).code);
}

struct LowMarks {
  int dots = 0;
  int commas = 0;  // and whatever else is no dot
  double tallest = 0;
};

// The small marks at the baseline that begin in [left, right). A comma is taller than wide, or hangs below.
LowMarks low_marks_in(const TextLine &line, double left, double right, bool is_bilevel = false) {
  constexpr double kLeastXHeight = 12;  // in pixels; smaller print does not show the difference
  const double size = line.x_height;
  LowMarks found;
  auto mark = std::partition_point(line.marks.begin(), line.marks.end(),
                                   [&](const Box &box) { return static_cast<double>(box.left) < left; });
  for (; size >= kLeastXHeight && mark != line.marks.end() && static_cast<double>(mark->left) < right;
       ++mark) {
    const auto height = static_cast<double>(mark->height);
    const auto width = static_cast<double>(mark->width);
    const double depth = static_cast<double>(mark->top) + height - line.baseline_at(left);
    if (height - depth <= size / 2 && height > kSmallestStop * size) {
      const auto fits = [&](const Stop &limits) {
        return depth <= limits.deepest * size && height <= limits.tallest * width &&
               height <= limits.largest * size;
      };
      ++((fits(kGreyStop) || (is_bilevel && fits(kBilevelStop))) && width <= kWidestStop * height
             ? found.dots
             : found.commas);
      found.tallest = std::max(found.tallest, height);
    }
  }
  return found;
}

bool is_stop_or_comma(char byte) {
  return byte == '.' || byte == ',';
}

// Whether the line starts with a round or square blot that floats above the baseline. Few languages' networks
// know a bullet, and they read it as any of several signs.
bool starts_with_bullet(const TextLine &line, const Scan &page) {
  const Box &mark = line.marks.front();
  const auto height = static_cast<double>(mark.height);
  const double rise =
      line.baseline_at(static_cast<double>(mark.left)) - static_cast<double>(mark.top) - height / 2;
  if (height < std::max(kSmallestBullet * line.x_height, double{layout::kLeastLetterHeight}) ||
      height > kLargestBullet * line.x_height || 5 * std::abs(mark.width - mark.height) > mark.height ||
      rise < kLowestBullet * line.x_height || rise > kHighestBullet * line.x_height ||
      (line.marks.size() > 1 && line.marks[1].left < mark.left + mark.width)) {
    return false;
  }
  const auto [dark, light] = greys_of(mark, kBlur, page);
  return 2 * greys_of(mark, -mark.height / 4, page).second < dark + light;
}

// Only next to a word: two apostrophes on their own may be meant.
void join_quotes(Word &word) {
  struct Pair {
    std::string_view singles;
    std::string_view joined;
  };
  constexpr std::array<Pair, 7> kPairs{
      {{"''", "\""}, {"‘‘", "“"}, {"‘'", "“"}, {"'‘", "“"}, {"’’", "”"}, {"’'", "”"}, {"'’", "”"}}};
  const auto ends_with_prose = [](std::string_view text) {
    const std::u32string characters = decode_utf8(text);
    return !characters.empty() && (is_letter_or_digit(characters.back()) ||
                                   std::string_view(".,;!?").find(text.back()) != std::string_view::npos);
  };
  for (const auto &[singles, joined] : kPairs) {
    const std::string_view text = word.text;
    const size_t at = text.find(singles);
    if (at != std::string::npos && (singles != "''" || ends_with_prose(text.substr(0, at)) ||
                                    starts_with_letter(text.substr(at + singles.size())))) {
      word.replace(at, singles.size(), joined);
    }
  }
}

// The network reads a bullet as any of several signs, or passes over it.
void mend_bullet(ReadLine &read, const Scan &page) {
  std::vector<Word> &words = read.reading.words;
  if (words.empty() || !starts_with_bullet(read.place, page)) {
    return;
  }
  const Box &mark = read.place.marks.front();
  if (x_of_step(read.strip, words[0].first_step()) >= static_cast<double>(mark.left + 2 * mark.width)) {
    words[0].follows_space = true;
    words.insert(words.begin(), {std::string(kBullet), std::vector<int32_t>(kBullet.size()),
                                 words[0].confidence, false, words[0].language});
  } else if (words.size() > 1 && words[0].first_step() == words[0].last_step() && words[1].follows_space) {
    words[0].replace(0, std::string::npos, kBullet);
  }
}

// A capital I without serifs reads as a bar. A true bar reaches below the baseline.
void mend_bar(Word &word, const ReadLine &read) {
  const TextLine &line = read.place;
  const double x = x_of_step(read.strip, word.first_step() + 0.5);
  const double capital = line.x_height + line.ascent;
  const auto is_capital_i = [&](const Box &mark) {
    const layout::Rect box = layout::rect_of(mark);
    return std::abs(box.centre_x() - x) < line.x_height / 2 && 3 * box.width() <= box.height() &&
           std::abs(static_cast<double>(box.bottom) - line.baseline_at(x)) <=
               std::max(kDeepestStop * line.x_height, 1.0) &&
           std::abs(box.height() - capital) <= kCapitalTolerance * capital;
  };
  if (std::any_of(line.marks.begin(), line.marks.end(), is_capital_i)) {
    word.text[0] = 'I';
  }
}

// Two marks of one shape are one sign twice. The networks seldom saw // as a word.
void mend_doubled_sign(Word &word, const ReadLine &read) {
  const double from = x_of_step(read.strip, word.first_step()) - read.place.x_height / 2;
  const double to = x_of_step(read.strip, word.last_step() + 1) + read.place.x_height / 2;
  std::vector<Box> marks;
  std::copy_if(read.place.marks.begin(), read.place.marks.end(), std::back_inserter(marks),
               [&](const Box &mark) {
                 return layout::rect_of(mark).centre_x() > from && layout::rect_of(mark).centre_x() < to;
               });
  if (marks.size() == 2 && marks[0].top == marks[1].top && marks[0].height == marks[1].height &&
      std::abs(marks[0].width - marks[1].width) <= 1) {
    word.text[1] = word.text[0];
  }
}

// Small capitals after a full one stand for lower case, but read as a mixture of both.
void mend_small_capitals(ReadLine &read, size_t index) {
  const auto is_capital = [](char byte) { return byte >= 'A' && byte <= 'Z'; };
  std::string &text = read.reading.words[index].text;
  if (!is_capital(text[0]) || std::count_if(text.begin(), text.end(), is_capital) < 2 ||
      letters_in(text) < 3 || length_of(text) != std::ssize(text)) {
    return;
  }
  const double from = index > 0 ? parting(read, index) : -HUGE_VAL;
  const double to = index + 1 < read.reading.words.size() ? parting(read, index + 1) : HUGE_VAL;
  std::vector<double> rises;
  for (const Box &mark : read.place.marks) {
    if (const double x = layout::rect_of(mark).centre_x();
        x >= from && x < to && 2 * static_cast<double>(mark.height) >= read.place.x_height) {
      rises.push_back(read.place.baseline_at(x) - static_cast<double>(mark.top));
    }
  }
  if (rises.size() >= 3 &&
      *std::max_element(rises.begin() + 1, rises.end()) + 1 <= kTallestSmallCapital * rises[0]) {
    std::transform(text.begin() + 1, text.end(), text.begin() + 1,
                   [&](char byte) { return is_capital(byte) ? static_cast<char>(byte - 'A' + 'a') : byte; });
  }
}

// A word's last comma is a full stop if its mark is a dot, or is much shorter than the line's other commas.
// On a grey page that may be a comma whose tail is pale, which the network sees and the marks lack.
void mend_commas(ReadLine &read, bool is_bilevel) {
  const TextLine &line = read.place;
  const auto marks_at_end = [&](const Word &word) {
    const double x = x_of_step(read.strip, word.last_step() + 0.5);
    // Beside Korean syllables, any comma is as small as a stop is beside Latin letters.
    return word.text.ends_with(',') && word.language->script() != "Hangul"
               ? low_marks_in(line, x - line.x_height, x + kReachPastComma * line.x_height, is_bilevel)
               : LowMarks();
  };
  double tallest = 0;
  for (const Word &word : read.reading.words) {
    const LowMarks marks = marks_at_end(word);
    tallest = marks.dots == 0 && marks.commas == 1 ? std::max(tallest, marks.tallest) : tallest;
  }
  for (Word &word : read.reading.words) {
    const LowMarks marks = marks_at_end(word);
    const bool is_short =
        is_bilevel && marks.tallest <= std::min(kStopBesideComma * tallest, line.x_height / 2.0);
    if (marks.dots + marks.commas == 1 && (marks.dots == 1 || is_short)) {
      word.text.back() = '.';
    }
  }
}

// In large print no comma loses its tail, so a dot between digits is a point.
void mend_decimal_point(Word &word, const ReadLine &read) {
  constexpr double kLargePrint = 20;  // x-height, in pixels
  const TextLine &line = read.place;
  std::string &text = word.text;
  for (size_t at = 1; line.x_height >= kLargePrint && at + 1 < text.size(); ++at) {
    if (text[at] == ',' && is_digit(text[at - 1]) && is_digit(text[at + 1])) {
      const double x = x_of_step(read.strip, word.steps[at] + 0.5);
      const LowMarks marks = low_marks_in(line, x - line.x_height, x + kReachPastComma * line.x_height);
      text[at] = marks.dots == 1 && marks.commas == 0 ? '.' : ',';
    }
  }
}

}  // namespace

void mend_punctuation(ReadLine &read, const Scan &page, bool was_bilevel) {
  const TextLine &line = read.place;
  for (size_t i = 0; i < read.reading.words.size(); ++i) {
    mend_small_capitals(read, i);
  }
  mend_bullet(read, page);
  mend_commas(read, was_bilevel);
  for (Word &word : read.reading.words) {
    std::string &text = word.text;
    if (text == "|" && legibility_of({&read, 1}).score >= kLettersBesideBar) {
      mend_bar(word, read);
    }
    if (text.size() == 2 && text[0] == '/' &&
        std::string_view("]|)!").find(text[1]) != std::string_view::npos) {
      mend_doubled_sign(word, read);
    }
    mend_decimal_point(word, read);
    if (text.size() > 2 && is_stop_or_comma(text[0]) && is_stop_or_comma(text[1]) &&
        starts_with_letter(std::string_view(text).substr(2))) {
      const double x = x_of_step(read.strip, word.first_step() + 0.5);
      if (low_marks_in(line, x - line.x_height, x + line.x_height).commas > 0) {
        word.replace(0, 2, "„");
      }
    }
    if (letters_in(text) < std::ssize(text) - 1) {
      join_quotes(word);
    }
  }
}

}  // namespace gpuimg
