#include "ocr/cross_text.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "core/affine.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/cross_lines.hpp"
#include "ocr/layout/line_shapes.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

using layout::Rect;

// Confidences.
constexpr double kLegibleLine = 50;
constexpr double kSureCharacter = 90;
constexpr double kSureNumber = 85;
constexpr int64_t kLeastLetters = 3;
// Characters that were read across their line are often right, in the wrong order. So they count for less.
constexpr double kWorthAcross = 0.5;
// In x-heights.
constexpr double kDelay = 0.4;  // by which a character shows after its middle
constexpr double kMarginBeside = 0.17;

Rect box_on_sheet(const ReadLine &line) {
  return layout::mapped(layout::ink_box(line.place), line.to_sheet);
}

bool lies_in(const Box &mark, const ReadLine &line, const Rect &box) {
  const Rect ink = layout::mapped(layout::rect_of(mark), line.to_sheet);
  return box.holds(ink.centre_x(), ink.centre_y());
}

// The spaced labels of a form or a receipt also make tidy columns of characters, but those spell no words.
bool reads_as_a_line(const LineReading &reading, bool is_among_columns) {
  constexpr int64_t kShortWord = 4;  // two characters
  constexpr int64_t kShortLine = 8;
  constexpr int64_t kShortLineAmongColumns = 5;
  int64_t in_words = 0;
  for (const Word &word : reading.words) {
    const int64_t letters = letters_in(word.text);
    in_words += word.is_known && word.confidence >= kSureWord && letters >= kShortWord ? letters : 0;
  }
  const int64_t letters = letters_in(reading);
  const bool has_words = in_words > 0 && 3 * in_words >= letters;
  return confidence_of(reading) >= kLegibleLine &&
         (is_among_columns ? has_words || letters >= kShortLineAmongColumns
                           : has_words && letters >= kShortLine);
}

// With digits enough for all its ink.
std::optional<Word> as_number(const ReadLine &read) {
  // Over its height.
  constexpr double kNarrowestDigit = 0.2;
  constexpr double kWidestDigit = 0.9;
  const std::vector<Word> &words = read.reading.words;
  if (words.empty()) {
    return std::nullopt;
  }
  Word number = words.front();
  std::for_each(words.begin() + 1, words.end(), [&](const Word &next) { number.append(next); });
  const Rect ink = layout::ink_box(read.place);
  const double width = ink.width() / static_cast<double>(number.text.size()) / ink.height();
  const bool is_number = width >= kNarrowestDigit && width <= kWidestDigit &&
                         number.confidence >= kSureNumber &&
                         std::all_of(number.text.begin(), number.text.end(), is_digit);
  return is_number ? std::optional(number) : std::nullopt;
}

// A block that starts before all the main text, in its own frame, comes first, and the others last.
void insert_blocks(std::vector<ReadLine> found, std::vector<ReadLine> &lines) {
  if (found.empty()) {
    return;
  }
  const Affine to_frame = inverse(found.front().to_sheet);
  int top = INT32_MAX;
  for (const ReadLine &line : lines) {
    if (!line.reading.words.empty()) {
      top = std::min(top, layout::mapped(box_on_sheet(line), to_frame).top);
    }
  }
  std::vector<ReadLine> first;
  bool comes_first = false;
  for (ReadLine &line : found) {
    comes_first = line.place.starts_block ? layout::ink_box(line.place).centre_y() < top : comes_first;
    (comes_first ? first : lines).push_back(std::move(line));
  }
  if (!lines.empty()) {
    lines.front().place.starts_block = true;
    lines.front().place.continues_line = false;
  }
  lines.insert(lines.begin(), std::make_move_iterator(first.begin()), std::make_move_iterator(first.end()));
}

// Gives a reading of a patch its place on the page.
void put_back(const layout::Leftover &place, ReadLine &read) {
  read.place = place.line;
  read.to_sheet = place.to_sheet;
  read.strip.left = static_cast<i32>(place.line.left);
}

}  // namespace

CrossText::CrossText(const PageAnalysis &page, std::vector<ReadLine> &lines, bool is_vertical)
    : sheet_(page.sheet.scan()), lines_(lines), grid_(lines, box_on_sheet), is_vertical_(is_vertical) {
  layout::CrossLines found = layout::find_cross_lines(page, is_vertical);
  places_ = std::move(found.lines);
  line_count_ = places_.size();
  for (layout::Leftover &number : found.numbers) {
    if (rival_confidence(layout::mapped(layout::ink_box(number.line), number.to_sheet)) < kSureCharacter) {
      places_.push_back(std::move(number));
    }
  }
  patches_ = layout::draw_patches(sheet_, places_);
}

// Calls visit(line, word, share) for the words of which a share was read from ink in the box.
template <class Visit>
void CrossText::for_each_rival(const Rect &box, const Visit &visit) const {
  grid_.for_each(box, [&](int i) {
    const ReadLine &line = lines_[i];
    if (std::none_of(line.place.marks.begin(), line.place.marks.end(),
                     [&](const Box &mark) { return lies_in(mark, line, box); })) {
      return;
    }
    const Rect seen = layout::mapped(box, inverse(line.to_sheet));
    for (const Word &word : line.reading.words) {
      const auto within = std::count_if(word.steps.begin(), word.steps.end(), [&](int32_t step) {
        const double x = x_of_step(line.strip, step + 0.5);
        return x >= seen.left && x < seen.right + kDelay * line.place.x_height;
      });
      if (within > 0) {
        visit(line, word, static_cast<double>(within) / static_cast<double>(word.steps.size()));
      }
    }
  });
}

double CrossText::rival_score(const Rect &box) const {
  double score = 0;
  for_each_rival(box, [&](const ReadLine &line, const Word &word, double share) {
    // Latin on its side, such as the label of an axis, is beyond the model for columns.
    const bool is_sideways =
        !is_vertical_ && line.to_sheet.xx <= 0 && length_of(word.text) == std::ssize(word.text);
    score += share * score_of(word) * (is_sideways ? 1 : kWorthAcross);
  });
  return score;
}

// Of the least sure word, or 0 if there is none.
double CrossText::rival_confidence(const Rect &box) const {
  std::optional<double> least;
  for_each_rival(box, [&](const ReadLine &, const Word &word, double) {
    least = std::min(least.value_or(word.confidence), word.confidence);
  });
  return least.value_or(0);
}

// Returns whether a column goes on close before or after the box.
bool CrossText::set_in_column(const Rect &box, Word number) {
  const size_t count = numbers_.size();
  grid_.for_each(box.grown(2 * box.width(), 0), [&](int i) {
    const ReadLine &line = lines_[i];
    const Rect near = box.grown(std::max<double>(line.place.x_height, box.width()), 0);
    const bool goes_on = std::any_of(line.place.marks.begin(), line.place.marks.end(), [&](const Box &mark) {
      return !lies_in(mark, line, box) && layout::rect_of(mark).meets(near);
    });
    if (goes_on && numbers_.size() == count && line.to_sheet.xx > 0 && !line.reading.words.empty()) {
      const double step = step_of_x(line.strip, box.centre_x());
      number.steps.assign(number.text.size(), static_cast<int32_t>(step));
      number.language = line.reading.words.front().language;
      number.follows_space = false;
      numbers_.push_back({static_cast<size_t>(i), layout::box_of(box), number});
    }
  });
  return numbers_.size() > count;
}

// If some of its marks are taken, the line loses its words, and each run of the others is to be read.
void CrossText::cut_line(size_t index, const layout::RectGrid &taken) {
  ReadLine &line = lines_[index];
  const auto is_taken = [&](const Box &mark) {
    const Rect ink = layout::mapped(layout::rect_of(mark), line.to_sheet);
    const auto x = static_cast<int>(ink.centre_x());
    const auto y = static_cast<int>(ink.centre_y());
    return taken.meets({x, y, x + 1, y + 1});
  };
  std::vector<Box> &marks = line.place.marks;
  if (line.reading.words.empty() || std::none_of(marks.begin(), marks.end(), is_taken)) {
    return;
  }
  line.reading.words.clear();
  for (auto end = marks.begin(), first = end;
       (first = std::find_if_not(end, marks.end(), is_taken)) != marks.end();) {
    end = std::find_if(first, marks.end(), is_taken);
    TextLine part = line.place;
    part.marks.assign(first, end);
    const Rect ink = layout::ink_box(part).grown(kMarginBeside * part.x_height + 1, 0);
    layout::set_ends(part, ink.left, ink.right);
    places_.push_back({.line = std::move(part), .to_sheet = line.to_sheet, .original = index});
  }
  if (!std::all_of(marks.begin(), marks.end(), is_taken)) {
    std::erase_if(marks, is_taken);
  }
}

void CrossText::choose(std::vector<ReadLine> read) {
  std::vector<Rect> boxes;
  bool starts_block = false;
  for (size_t i = 0; i < read.size(); ++i) {
    ReadLine &line = read[i];
    put_back(places_[i], line);
    starts_block = starts_block || line.place.starts_block;
    const Rect box = box_on_sheet(line);
    const std::optional<Word> number = as_number(line);
    const bool is_text = i < line_count_ && reads_as_a_line(line.reading, is_vertical_) &&
                         legibility_of({&line, 1}).score > rival_score(box);
    if (!is_text && !(number && is_vertical_)) {
      continue;
    }
    boxes.push_back(box);
    if (i < line_count_ || !set_in_column(box, *number)) {
      line.place.starts_block = std::exchange(starts_block, false);
      found_.push_back(std::move(line));
    }
  }
  places_.clear();
  const layout::RectGrid taken(boxes, [](const Rect &box) { return box; });
  for (size_t i = 0; i < lines_.size() && !boxes.empty(); ++i) {
    cut_line(i, taken);
  }
  patches_ = layout::draw_patches(sheet_, places_);
}

void CrossText::merge(std::vector<ReadLine> read, UnreadInk &unread) {
  for (size_t i = 0; i < read.size(); ++i) {
    put_back(places_[i], read[i]);
    ReadLine &line = lines_[places_[i].original];
    // What is left beside a line across may be a stray stroke of it.
    if (confidence_of(read[i].reading) < kLegibleLine && length_of(read[i].reading) < kLeastLetters) {
      continue;
    }
    for (Word &word : read[i].reading.words) {
      move_steps(word.steps, read[i].strip, line.strip);
      line.reading.words.push_back(std::move(word));
    }
  }
  for (Number &number : numbers_) {
    std::vector<Word> &words = lines_[number.line].reading.words;
    const auto next = std::find_if(words.begin(), words.end(), [&](const Word &word) {
      return word.first_step() > number.word.first_step();
    });
    words.insert(next, std::move(number.word));
    std::vector<Box> &marks = lines_[number.line].place.marks;
    marks.insert(std::find_if(marks.begin(), marks.end(),
                              [&](const Box &mark) { return mark.left > number.ink.left; }),
                 number.ink);
  }
  const layout::RectGrid taken(found_, box_on_sheet);
  const int64_t count = std::ssize(unread.boxes);
  std::erase_if(unread.boxes, [&](const Rect &box) {
    double covered = 0;
    taken.for_each(box, [&](int i) { covered += box_on_sheet(found_[i]).within(box).area(); });
    return 3 * covered > box.area();
  });
  unread.marks = unread.marks * std::ssize(unread.boxes) / std::max<int64_t>(count, 1);
  insert_blocks(std::move(found_), lines_);
}

}  // namespace gpuimg
