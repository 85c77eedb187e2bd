#include "ocr/second_attempt.hpp"

#include <numeric>

#include "core/utf8.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/rect_grid.hpp"
#include "ocr/line_account.hpp"
#include "ocr/line_order.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

using layout::Leftover;
using layout::Lens;
using layout::Rect;

// Confidences. The less there is of a line, the likelier a stain reads as it by chance.
constexpr double kSureLine = 72;
// Beside digits. The other capitals are simple shapes, which drawings and stains have too.
constexpr std::string_view kLoneMarks = "{}ABCDEFGHJKMNPQRSW";
constexpr double kSureLoneMark = 88;
constexpr double kSurerWordBy = 15;
constexpr double kGuesswork = 40;  // such a line is given, but counts as unread

// What a new reading must score over the words that it replaces, as a factor and in letters.
constexpr double kBetterBy = 1.2;
constexpr double kBetterByLetters = 0.3;
constexpr size_t kMarksOfAWord = 5;
constexpr int64_t kMostMarksACharacter = 3;
constexpr double kSurenessOfLetters = 0.5;

bool is_number(std::string_view text) {
  return std::all_of(text.begin(), text.end(), is_digit);
}

// On its own merits.
bool is_convincing(const LineReading &reading, const Leftover &leftover) {
  if (reading.words.empty()) {
    return false;
  }
  const double confidence = confidence_of(reading);
  const std::string &first = reading.words.front().text;
  if (leftover.lens == Lens::closer) {
    return confidence >= kSureLine;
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
  const bool covers_its_ink =
      2 * length_of(reading) >= std::min<int64_t>(std::ssize(leftover.line.marks), kLongLine);
  return covers_its_ink && 3 * letters >= 2 * length_of(reading) &&
         (letters >= kShortLine ? confidence >= kSureLine : letters >= 2 && confidence >= kSureShortLine);
}

// Even letters of another script give about a character each, and more sureness than texture or print from
// the back.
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

// Without the part of a mark that reaches into the next line.
Rect box_on_sheet(const ReadLine &line) {
  const TextLine &place = line.place;
  Rect box = layout::ink_box(place);
  const double lowest = *std::max_element(place.baseline.begin(), place.baseline.end()) + place.descent;
  box.bottom = std::clamp(static_cast<int>(std::ceil(lowest)) + 1, box.top + 1, box.bottom);
  return layout::mapped(box, line.to_sheet);
}

// Of two readings of one line.
void take_if_better(const ReadLine &again, ReadLine &line) {
  if (confidence_of(again.reading) >= kIllegible &&
      legibility_of({&again, 1}).score > legibility_of({&line, 1}).score + kBetterByLetters) {
    line.strip = again.strip;
    line.reading = again.reading;
  }
}

class Merger {
 public:
  explicit Merger(std::vector<ReadLine> &lines) : lines_(lines), grid_(lines, box_on_sheet) {}

  // Removes the first reading's words from the box if `score` beats them. A number with a digit for each
  // mark also beats a doubtful reading that scores by having more.
  bool displace(const Rect &box, double score, bool matches_ink) {
    double rival = 0;
    double least_confidence = 100;
    grid_.for_each(box, [&](int i) {
      for (const Word &word : lines_[i].reading.words) {
        if (lies_in(box, word, lines_[i])) {
          rival += score_of(word);
          least_confidence = std::min(least_confidence, word.confidence);
        }
      }
    });
    if (!(matches_ink && least_confidence < kSureShortLine) && rival > 0 &&
        score <= kBetterBy * rival + kBetterByLetters) {
      return false;
    }
    grid_.for_each(box, [&](int i) {
      ReadLine &line = lines_[i];
      const size_t gone =
          std::erase_if(line.reading.words, [&](const Word &word) { return lies_in(box, word, line); });
      const auto is_taken = [&](const Box &mark) { return layout::rect_of(mark).meets(box); };
      if (gone > 0 && !std::all_of(line.place.marks.begin(), line.place.marks.end(), is_taken)) {
        std::erase_if(line.place.marks, is_taken);
      }
    });
    return true;
  }

  // The digits take the place of what was read for them at the end of a word.
  void set_raised(const ReadLine &raised) {
    const Rect box = box_on_sheet(raised);
    bool is_set = false;
    grid_.for_each(box, [&](int i) {
      ReadLine &line = lines_[i];
      std::vector<Word> &words = line.reading.words;
      const auto is_before = [&](int32_t step) { return x_of_step(line.strip, step + 1) < box.left; };
      const auto word = std::find_if(words.rbegin(), words.rend(),
                                     [&](const Word &each) { return is_before(each.first_step()); });
      if (is_set || word == words.rend() || !layout::ink_box(line.place).holds(box) ||
          x_of_step(line.strip, word->last_step()) > box.right + double{line.place.x_height} / 2) {
        return;
      }
      const std::string &digits = raised.reading.words.front().text;
      size_t kept = std::count_if(word->steps.begin(), word->steps.end(), is_before);
      kept += kept < word->text.size() && (word->text[kept] == '.' || word->text[kept] == ',') ? 1 : 0;
      const bool is_question = word->confidence >= kSureWord && kept > 0 && word->text.substr(kept) == "?" &&
                               word->text[kept - 1] != '.';
      const bool was_read =
          is_question || word->text.ends_with(digits) ||
          (word != words.rbegin() && x_of_step(line.strip, word[-1].first_step()) < box.right);
      if (!was_read) {
        word->replace(kept, std::string::npos, digits);
      }
      is_set = true;
    });
  }

  // Puts the second reading of a word in the place of the first, if it is surer and has lost no mark.
  void replace_word(const ReadLine &again) {
    const Rect box = box_on_sheet(again);
    grid_.for_each(box, [&](int i) {
      ReadLine &line = lines_[i];
      std::vector<Word> &words = line.reading.words;
      const auto old = std::find_if(words.begin(), words.end(),
                                    [&](const Word &word) { return lies_in(box, word, line); });
      const bool is_far_surer = old != words.end() && old->confidence < kGuesswork &&
                                confidence_of(again.reading) >= kSureShortLine &&
                                length_of(again.reading) >= std::ssize(again.place.marks);
      if (old == words.end() || confidence_of(again.reading) < old->confidence + kSurerWordBy ||
          (length_of(again.reading) < length_of(old->text) && !is_far_surer)) {
        return;
      }
      std::vector<Word> better = again.reading.words;
      better.front().follows_space = old->follows_space;
      for (Word &word : better) {
        move_steps(word.steps, again.strip, line.strip);
      }
      words.insert(words.erase(old), better.begin(), better.end());
    });
  }

  // Whether most of the box lies in lines with words.
  [[nodiscard]] bool has_text_in(const Rect &box) const {
    double covered = 0;
    grid_.for_each(box, [&](int i) {
      const Rect common = box_on_sheet(lines_[i]).within(box);
      covered +=
          lines_[i].reading.words.empty() || common.width() <= 0 || common.height() <= 0 ? 0 : common.area();
    });
    return 3 * covered > box.area();
  }

 private:
  static bool lies_in(const Rect &box, const Word &word, const ReadLine &line) {
    const double x = x_of_step(line.strip, (word.first_step() + word.last_step() + 1) / 2.0);
    const double slack = line.place.x_height / 3;
    return box.grown(slack, slack / 2).holds(x, line.place.baseline_at(x) - line.place.x_height / 2);
  }

  std::vector<ReadLine> &lines_;
  layout::RectGrid grid_;
};

// Of lines that claim the same ink, one is chosen.
class Claims {
 public:
  explicit Claims(std::vector<Rect> boxes)
      : boxes_(std::move(boxes)),
        grid_(boxes_, [](const Rect &box) { return box; }),
        is_granted_(boxes_.size()) {}

  [[nodiscard]] const Rect &box(size_t claim) const { return boxes_[claim]; }
  [[nodiscard]] bool is_granted(size_t claim) const { return is_granted_[claim]; }
  void grant(size_t claim) { is_granted_[claim] = true; }

  [[nodiscard]] bool is_free(size_t claim) const {
    bool free = true;
    grid_.for_each(boxes_[claim], [&](int i) {
      free = free && !(is_granted_[i] && 2 * boxes_[i].within(boxes_[claim]).area() >
                                             std::min(boxes_[i].area(), boxes_[claim].area()));
    });
    return free;
  }

 private:
  std::vector<Rect> boxes_;
  layout::RectGrid grid_;
  std::vector<bool> is_granted_;
};

}  // namespace

SecondAttempt::SecondAttempt(const PageAnalysis &page, const std::vector<ReadLine> &lines, bool has_columns) {
  const Legibility all = legibility_of(lines);
  std::vector<layout::Account> accounts(lines.size());
  std::transform(lines.begin(), lines.end(), accounts.begin(),
                 [&](const ReadLine &line) { return account_of(line, page, 2 * all.sure_text < all.text); });
  leftovers_ = layout::find_leftovers(page, accounts);
  // What runs across columns is CrossText's. Here it would be made of the first character of each.
  std::erase_if(leftovers_, [&](const Leftover &each) { return has_columns && each.to_sheet.xy != 0; });
  patches_ = layout::draw_patches(page.sheet.scan(), leftovers_);
}

UnreadInk SecondAttempt::merge(std::vector<ReadLine> read, std::vector<ReadLine> &lines) const {
  std::vector<Rect> boxes;
  std::vector<double> scores;
  for (size_t i = 0; i < read.size(); ++i) {
    read[i].strip.pitch =
        static_cast<i32>(read[i].strip.pitch * leftovers_[i].line.width / read[i].place.width);
    read[i].place = leftovers_[i].line;
    read[i].to_sheet = leftovers_[i].to_sheet;
    read[i].strip.left = static_cast<i32>(read[i].place.left);
    boxes.push_back(box_on_sheet(read[i]));
    scores.push_back(legibility_of({&read[i], 1}).score);
  }
  std::vector<size_t> order(read.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return scores[a] > scores[b]; });

  for (size_t i = 0; i < read.size(); ++i) {
    if (leftovers_[i].lens == Lens::widened) {
      take_if_better(read[i], lines[leftovers_[i].original]);
    }
  }
  Merger merger(lines);
  Claims claims(std::move(boxes));
  for (const size_t i : order) {
    if (leftovers_[i].lens == Lens::widened || !is_convincing(read[i].reading, leftovers_[i])) {
      continue;
    }
    if (leftovers_[i].lens == Lens::raised) {
      merger.set_raised(read[i]);
    } else if (leftovers_[i].lens == Lens::closer) {
      merger.replace_word(read[i]);
    } else if (claims.is_free(i) &&
               merger.displace(claims.box(i), scores[i], leftovers_[i].lens == Lens::respaced)) {
      claims.grant(i);
    }
  }

  std::vector<ReadLine> found;
  for (size_t i = 0; i < read.size(); ++i) {
    if (claims.is_granted(i)) {
      found.push_back(std::move(read[i]));
    }
  }
  UnreadInk unread;
  for (const size_t i : order) {
    const size_t marks = leftovers_[i].line.marks.size();
    if (leftovers_[i].lens != Lens::respaced && leftovers_[i].lens != Lens::closer && may_be_text(read[i]) &&
        claims.is_free(i) && !merger.has_text_in(claims.box(i))) {
      claims.grant(i);
      unread.boxes.push_back(claims.box(i));
      unread.marks += static_cast<int64_t>(marks);
    }
  }
  insert_in_order(std::move(found), lines);
  unread.all_marks = unread.marks;
  for (const ReadLine &line : lines) {
    unread.all_marks += line.reading.words.empty() ? 0 : std::ssize(line.place.marks);
    if (line.place.marks.size() >= kMarksOfAWord && !line.reading.words.empty() &&
        is_guesswork(line.reading)) {
      unread.boxes.push_back(box_on_sheet(line));
      unread.marks += std::ssize(line.place.marks);
    }
  }
  return unread;
}

}  // namespace gpuimg
