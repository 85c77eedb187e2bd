#include "core/utf8.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/line_shapes.hpp"
#include "ocr/proofreading/greys.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/proofreading/mending.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

using layout::Rect;

// In heights of the mark that follows, which is a digit or a letter.
constexpr double kLowestLetter = 0.55;  // in heights of a capital
constexpr double kThickestDash = 0.3;
constexpr double kShortestDash = 0.2;
constexpr double kThickestTouchingDash = 0.18;
constexpr double kShortestTouchingDash = 0.28;  // the bar of a 4 juts out less
constexpr double kLongestDash = 1.2;
constexpr double kLowestDash = 0.2;  // of its middle
constexpr double kHighestDash = 0.68;
constexpr double kNarrowestSignedDigit = 0.85;
constexpr double kSmallestDot = 0.08;
constexpr double kPlainDot = 0.11;
constexpr double kLargestDot = 0.33;
constexpr double kDotOffBaseline = 0.12;
constexpr double kRoomOfAPoint = 0.3;
constexpr double kWidestGap = 0.45;
constexpr double kWidestGapAtDot = 0.6;  // a typewriter gives a dot a whole cell

constexpr double kLeastPlainDot = 3;          // pixels
constexpr double kPalestPoint = 0.22;         // of the digits' contrast
constexpr double kLeastDip = 0.1;             // likewise
constexpr int kLeastSharpDigit = 12;          // pixels
constexpr double kMostMarksACharacter = 1.3;  // with dots, accents and specks
constexpr double kUnreadSigns = 2;            // a minus and a point
constexpr double kLeastConfidence = 40;
constexpr size_t kMostDigitsBeforePoint = 12;

bool is_dash_before(const Rect &mark, const Rect &digit) {
  const double size = digit.height();
  const double rise = digit.bottom - mark.centre_y();
  return mark.height() <= kThickestDash * size && 2 * mark.width() >= 3 * mark.height() &&
         mark.width() >= kShortestDash * size && mark.width() <= kLongestDash * size &&
         rise >= kLowestDash * size && rise <= kHighestDash * size &&
         digit.left - mark.right <= kWidestGap * size && mark.right <= digit.left + 1;
}

bool is_dot_before(const Rect &mark, const Rect &letter, double size, double baseline) {
  const auto [narrow, wide] = std::minmax({mark.width(), mark.height()});
  const double foot = std::min<double>(letter.bottom, baseline + 1);
  return wide >= kSmallestDot * size && wide <= kLargestDot * size && wide <= 3 * narrow / 2 + 1 &&
         std::abs(mark.bottom - foot) <= std::max(kDotOffBaseline * size, 1.0) &&
         letter.left - mark.right <= kWidestGapAtDot * size && mark.right <= letter.left + 1;
}

// Where a point is too pale for the threshold: a spot at the foot of the gap, with clean paper above it.
std::optional<Box> find_pale_point(const Rect &before, const Rect &after, const Scan &page) {
  const int size = after.height();
  const int foot = std::max(size / 4, 2);
  const Box low = layout::box_of({before.right + 1, after.bottom - foot, after.left - 1, after.bottom});
  if (low.width <= 0 || after.left - before.right < kRoomOfAPoint * size ||
      after.left - before.right > size) {
    return std::nullopt;
  }
  const auto [ink, paper] = greys_of(layout::box_of(after), kBlur, page);
  const int spot = greys_of(low, 0, page).first;
  const int above = greys_of({low.left, after.top + size / 4, low.width, size / 3 + 1}, 0, page).first;
  if (above - spot < kPalestPoint * (paper - ink)) {
    return std::nullopt;
  }
  // The pale foot of a 1 is no darker than where it leaves the digit. In small print, blur joins a point too.
  const auto stands_apart = [&, dip = kLeastDip * (paper - ink)](int x) {
    return greys_of({x, low.top, 1, low.height}, 0, page).first - spot >= dip;
  };
  if (size >= kLeastSharpDigit && (!stands_apart(before.right) || !stands_apart(after.left - 1))) {
    return std::nullopt;
  }
  const int side = std::min<int>(std::max(size / 6, 1), static_cast<int>(low.width));
  return Box{low.left + (low.width - side) / 2, after.bottom - side, side, side};
}

// Bits of such letters, such as the foot of a 3, look like points.
bool has_broken_letters(const ReadLine &line) {
  const auto marks = static_cast<double>(line.place.marks.size());
  return marks > kMostMarksACharacter * static_cast<double>(length_of(line.reading)) + kUnreadSigns;
}

// Receipts and terminals put a stroke through the zero, which then reads as @. An @ that means "at" is never
// next to a point.
void mend_slashed_zeros(Word &word) {
  const auto is_separator = [&](size_t at) {
    return at < word.text.size() && std::string_view(".,:/%").find(word.text[at]) != std::string::npos;
  };
  const auto digits = std::count_if(word.text.begin(), word.text.end(), is_digit);
  for (size_t at = 0; digits > 0 && digits == letters_in(word.text) && at < word.text.size(); ++at) {
    if (word.text[at] == '@' && (is_separator(at - 1) || is_separator(at + 1))) {
      word.text[at] = '0';
    }
  }
}

// A minus that touches the digit after it: a stretch at the mark's left end with ink only in a thin band.
std::optional<Rect> find_touching_dash(const Rect &mark, const Scan &page) {
  const auto [ink, paper] = greys_of(layout::box_of(mark), kBlur, page);
  Rect dash{mark.left, mark.bottom, mark.left, mark.top};
  for (int x = mark.left; x < mark.right - mark.height() / 3; ++x) {
    Rect longer = dash;
    for (int y = mark.top; y < mark.bottom; ++y) {
      if (2 * greys_of({x, y, 1, 1}, 0, page).first < ink + paper) {
        longer.include({x, y, x + 1, y + 1});
      }
    }
    if (longer.height() > std::max(kThickestTouchingDash * mark.height(), 2.0)) {
      break;
    }
    dash = longer;
  }
  return dash.width() >= kShortestTouchingDash * mark.height() ? std::optional(dash) : std::nullopt;
}

bool is_capital(char byte) {
  return byte >= 'A' && byte <= 'Z';
}

class SignMender {
 public:
  explicit SignMender(ReadLine &line)
      : line_(line),
        place_(line.place),
        is_broken_(has_broken_letters(line)),
        stretch_(layout::has_narrow_letters(line.place) ? 2 : 1) {}

  void add_pale_points(const Scan &page) {
    std::vector<Box> &marks = line_.place.marks;
    for (size_t i = marks.size(); i-- > 1;) {
      const Rect before = layout::rect_of(marks[i - 1]);
      const Rect after = layout::rect_of(marks[i]);
      const auto point =
          is_letter(before) && is_letter(after) ? find_pale_point(before, after, page) : std::nullopt;
      if (point) {
        marks.insert(marks.begin() + static_cast<int64_t>(i), *point);
      }
    }
  }

  void part_touching_dashes(const Scan &page) {
    std::vector<Box> &marks = line_.place.marks;
    for (size_t i = marks.size(); i-- > 0;) {
      Rect mark = layout::rect_of(marks[i]);
      const bool starts_word =
          i == 0 || mark.left - layout::rect_of(marks[i - 1]).right > kWidestGap * mark.height();
      const bool is_wide = mark.width() >= kNarrowestSignedDigit * mark.height();
      if (const auto dash =
              starts_word && is_wide && is_letter(mark) ? find_touching_dash(mark, page) : std::nullopt) {
        mark.left = dash->right;
        marks[i] = layout::box_of(mark);
        marks.insert(marks.begin() + static_cast<int64_t>(i), layout::box_of(*dash));
      }
    }
  }

  void run() {
    for (size_t i = 0; i + 1 < place_.marks.size(); ++i) {
      const Rect mark = layout::rect_of(place_.marks[i]);
      const Rect next = layout::rect_of(place_.marks[i + 1]);
      if (is_letter(mark) || !is_letter(next)) {
        continue;
      }
      const bool is_dash = is_dash_before(in_proportion(mark), in_proportion(next));
      if (!is_dash &&
          (is_broken_ || !is_dot_before(in_proportion(mark), in_proportion(next),
                                        place_.x_height + place_.ascent, place_.baseline_at(mark.left)))) {
        continue;
      }
      const Rect before = i > 0 ? layout::rect_of(place_.marks[i - 1]) : Rect{};
      const double gap = i > 0 ? stretch_ * (mark.left - before.right) : HUGE_VAL;
      if (gap > std::max(kWidestGap * next.height(), 2.0 * stretch_ * (next.left - mark.right))) {
        put_before_word(is_dash ? '-' : '.', mark, next);
      } else if (!is_dash && is_letter(before) &&
                 takes_room(in_proportion(before), in_proportion(mark), in_proportion(next))) {
        put_between_digits(i);
      }
    }
  }

 private:
  // A mark of narrow print, at the width that it would have in usual print.
  [[nodiscard]] Rect in_proportion(const Rect &mark) const {
    return {stretch_ * mark.left, mark.top, stretch_ * mark.right, mark.bottom};
  }

  [[nodiscard]] bool is_letter(const Rect &mark) const {
    return mark.height() >= kLowestLetter * (place_.x_height + place_.ascent);
  }

  // A speck, or a bit of a broken digit, does not part its neighbours as a point does.
  [[nodiscard]] bool takes_room(const Rect &before, const Rect &dot, const Rect &after) const {
    const auto [lower, higher] = std::minmax({before.height(), after.height()});
    // It may be tucked under a 7 or a 4, if it is plainly a dot.
    const bool is_plain =
        std::min(dot.width(), dot.height()) >= std::max(kPlainDot * higher, kLeastPlainDot) &&
        dot.left > before.centre_x();
    return (is_plain || (dot.left >= before.right && after.left - before.right >= kRoomOfAPoint * higher)) &&
           5 * lower >= 4 * higher;
  }

  [[nodiscard]] double x_of(int32_t step) const { return x_of_step(line_.strip, step + 0.5); }

  // Where the first letter or digit of a word is, in bytes; its size if it has none.
  static size_t first_letter(std::string_view text) {
    size_t at = 0;
    while (at < text.size() && !is_letter_or_digit(FirstCharacter(text.substr(at)).code)) {
      at += FirstCharacter(text.substr(at)).bytes;
    }
    return at;
  }

  // The sign takes the place of whatever punctuation was read for it.
  void put_before_word(char sign, const Rect &mark, const Rect &letter) {
    const double slack = place_.x_height / 2;
    std::vector<Word> &words = line_.reading.words;
    for (auto next = words.begin(); next != words.end();) {
      Word &word = *next++;
      const size_t first = first_letter(word.text);
      if (x_of(word.last_step()) < mark.left - slack) {
        continue;
      }
      // In a typeface of fixed width, the white in a dot's own cell reads as a space.
      if (sign == '.' && word.text == "." && next != words.end() && !is_capital(next->text[0]) &&
          first_letter(next->text) == 0) {
        word.append(*next);
        words.erase(next);
        return;
      }
      if (first == word.text.size() || x_of(word.steps[first]) < mark.left ||
          x_of(word.steps[first]) > letter.left + std::min(letter.width(), letter.height()) + slack) {
        return;
      }
      const std::string_view read = std::string_view(word.text).substr(0, first);
      const bool is_meant = sign == '-' ? is_digit(word.text[first]) && length_of(read) <= 1 && read != "$" &&
                                              read != "(" && read != "+"
                                        : (read.empty() || read == "-" || read == "_") &&
                                              word.confidence >= kSureWord && stands_out(mark);
      if (is_meant) {
        word.replace(0, first, std::string(1, sign));
      }
      return;
    }
  }

  // Before a word, where specks also lie, a dot must be as large as the line's stops are.
  [[nodiscard]] bool stands_out(const Rect &dot) const {
    return std::min(dot.width(), dot.height()) >= 2 * kSmallestDot * (place_.x_height + place_.ascent) - 0.5;
  }

  // The network shows a digit anywhere on it, so the marks are counted. If some touch, their widths are
  // compared.
  [[nodiscard]] size_t place_in(const Word &word, size_t dot) const {
    const double slack = place_.x_height / 2 / static_cast<float>(stretch_);
    std::array<size_t, 2> counts{};  // before the dot, and after it
    std::array<Rect, 2> boxes{};
    for (size_t i = 0; i < place_.marks.size(); ++i) {
      const Rect mark = layout::rect_of(place_.marks[i]);
      if (is_letter(mark) && mark.right > x_of(word.first_step()) - slack / 2 &&
          mark.left < x_of(word.last_step()) + slack) {
        const size_t side = i < dot ? 0 : 1;
        boxes.at(side) = counts.at(side)++ == 0 ? mark : boxes.at(side);
        boxes.at(side).include(mark);
      }
    }
    const size_t sign = word.text.starts_with('-') ? 1 : 0;
    const std::string_view digits = std::string_view(word.text).substr(sign);
    if (counts[0] > 0 && counts[1] > 0 && std::all_of(digits.begin(), digits.end(), is_digit)) {
      const double share = static_cast<double>(boxes[0].width()) / (boxes[0].width() + boxes[1].width());
      return sign + (counts[0] + counts[1] == digits.size()
                         ? counts[0]
                         : std::lround(share * static_cast<double>(digits.size())));
    }
    const double x = layout::rect_of(place_.marks[dot]).centre_x();
    return std::count_if(word.steps.begin(), word.steps.end(), [&](int32_t step) { return x_of(step) < x; });
  }

  // Codes and telephone numbers have no point; and in print that reads badly, specks abound.
  static bool is_amount(const Word &word, size_t point) {
    return word.confidence >= kLeastConfidence && word.text.find('.') == std::string::npos &&
           word.text.find('-', 1) == std::string::npos && point <= kMostDigitsBeforePoint;
  }

  void put_between_digits(size_t dot) {
    std::vector<Word> &words = line_.reading.words;
    const double x = layout::rect_of(place_.marks[dot]).centre_x();
    const auto word = std::find_if(words.begin(), words.end(),
                                   [&](const Word &each) { return x_of(each.last_step()) > x; });
    if (word == words.end()) {
      return;
    }
    if (x_of(word->first_step()) >= x) {
      if (word != words.begin() && is_digit(word->text[0])) {
        join_at_point(word - 1, dot);
      }
      return;
    }
    const size_t at = place_in(*word, dot);
    const auto is_near_point = [&](size_t i) {
      return !is_digit(word->text[i]) && word->text[i] != '-' &&
             std::abs(x_of(word->steps[i]) - x) < place_.x_height;
    };
    if (is_amount(*word, at) && at > 0 && at < word->text.size() && is_digit(word->text[at - 1]) &&
        is_digit(word->text[at]) && !(at > 1 && is_near_point(at - 2)) &&
        !(at + 1 < word->text.size() && is_near_point(at + 1))) {
      word->replace(at, 0, ".");
    }
  }

  // The point was read as a space, or with one. The white on both its sides is then alike.
  void join_at_point(std::vector<Word>::iterator left, size_t dot) {
    const Rect mark = layout::rect_of(place_.marks[dot]);
    const auto before = static_cast<double>(mark.left - layout::rect_of(place_.marks[dot - 1]).right);
    const auto after = static_cast<double>(place_.marks[dot + 1].left - mark.right);
    std::vector<Word> &words = line_.reading.words;
    if (left->text == "." && left != words.begin() && is_digit(left[-1].text.back())) {
      left[-1].append(*left);
      left = words.erase(left) - 1;
    }
    const size_t digits_end = left->text.size() - (left->text.ends_with('.') ? 1 : 0);
    if (digits_end > 0 && is_digit(left->text[digits_end - 1]) && after <= before + place_.x_height / 3) {
      left->replace(digits_end, 1, ".");
      left->append(left[1]);
      words.erase(left + 1);
    }
  }

  ReadLine &line_;
  const TextLine &place_;
  bool is_broken_;
  int stretch_;
};

}  // namespace

void mend_signs(ReadLine &line, const Scan &page) {
  const std::vector<Word> &words = line.reading.words;
  const bool has_digits = std::any_of(words.begin(), words.end(), [](const Word &word) {
    return std::any_of(word.text.begin(), word.text.end(), is_digit);
  });
  std::for_each(line.reading.words.begin(), line.reading.words.end(), mend_slashed_zeros);
  SignMender mender(line);
  if (has_digits && line.to_sheet.xx > 0) {
    mender.part_touching_dashes(page);
    if (std::holds_alternative<Image>(page)) {
      mender.add_pale_points(page);
    }
  }
  mender.run();
}

void join_boxed_letters(ReadLine &line, const std::vector<Rect> &combs) {
  std::vector<Word> &words = line.reading.words;
  for (const Rect &comb : combs) {
    const auto is_inside = [&](int32_t step) {
      const double x = x_of_step(line.strip, step);
      return comb.holds(x, line.place.baseline_at(x) - line.place.x_height / 2);
    };
    for (size_t i = words.size(); i-- > 1;) {
      const double gap =
          x_of_step(line.strip, words[i].first_step()) - x_of_step(line.strip, words[i - 1].last_step());
      if (is_inside(words[i - 1].last_step()) && is_inside(words[i].first_step()) &&
          2 * gap < 3 * comb.height()) {
        words[i - 1].append(words[i]);
        words.erase(words.begin() + static_cast<int64_t>(i));
      }
    }
  }
}

}  // namespace gpuimg
