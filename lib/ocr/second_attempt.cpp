#include "ocr/second_attempt.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>

#include "ocr/layout/boxes.hpp"
#include "ocr/layout/display/display_text.hpp"
#include "ocr/layout/footprint.hpp"
#include "ocr/layout/patterns.hpp"
#include "ocr/layout/rect_grid.hpp"
#include "ocr/leftover_rules.hpp"
#include "ocr/line_account.hpp"
#include "ocr/line_order.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

using layout::Footprint;
using layout::Leftover;
using layout::Lens;
using layout::Rect;

constexpr double kSurerWordBy = 15;  // in confidence
// What a new reading must score over the words that it replaces, as a factor and in letters.
constexpr double kBetterBy = 1.2;
constexpr double kBetterByLetters = 0.3;

Footprint footprint_of(const ReadLine &line) {
  const Footprint own(line.place);
  return line.to_sheet.xx > 0 ? own : Footprint(layout::mapped(own.box(), line.to_sheet));
}

Rect box_on_sheet(const ReadLine &line) {
  return footprint_of(line).box();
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

  // Removes the first reading's words from the place of `again` if it beats them; words that both have count
  // for neither. A number with a digit for each mark also beats a doubtful reading that scores by having
  // more.
  bool displace(const ReadLine &again, Lens lens) {
    const Footprint place = footprint_of(again);
    const Rect &box = place.box();
    const std::vector<Word> &words = again.reading.words;
    // Among so many other cuts of a line, one is surer by chance. The dictionary is a second judge.
    const auto worth_of = [&](const Word &word) {
      const auto letters = static_cast<double>(letters_in(word.text));
      return score_of(word) +
             (is_in_a_picture(lens) && word.is_known && letters >= kShortLine ? letters / 2 : 0);
    };
    double score = 0;
    for (const Word &word : words) {
      score += worth_of(word);
    }
    double rival = 0;
    double least_confidence = 100;
    bool has_rival = false;
    bool cuts_a_word = false;
    grid_.for_each(box, [&](int i) {
      for (Word &word : lines_[i].reading.words) {
        if (!lies_in(place, word, lines_[i])) {
          cuts_a_word =
              cuts_a_word || (is_in_a_picture(lens) && is_real(word) && reaches_into(place, word, lines_[i]));
          continue;
        }
        const auto same = std::find_if(words.begin(), words.end(),
                                       [&](const Word &each) { return each.text == word.text; });
        score -= same == words.end() ? 0 : worth_of(*same);
        rival += same == words.end() ? worth_of(word) : 0;
        has_rival = has_rival || worth_of(word) > 0;
        least_confidence = std::min(least_confidence, word.confidence);
        cuts_a_word = cuts_a_word || (is_in_a_picture(lens) && reaches_beyond(box, word, lines_[i]));
        // It is confirmed, whichever reading stays.
        word.confidence = std::max(word.confidence, same == words.end() ? 0 : same->confidence);
      }
    });
    if (cuts_a_word) {
      return false;
    }
    if (!(lens == Lens::respaced &&
          least_confidence < std::max(kSureShortLine, confidence_of(again.reading))) &&
        has_rival && score <= kBetterBy * rival + kBetterByLetters) {
      return false;
    }
    grid_.for_each(box, [&](int i) {
      ReadLine &line = lines_[i];
      const size_t gone =
          std::erase_if(line.reading.words, [&](const Word &word) { return lies_in(place, word, line); });
      // What else was read there is the picture.
      if (gone > 0 && is_in_a_picture(lens) && length_of(line.reading) < kShortLine &&
          confidence_of(line.reading) < kIllegible) {
        line.reading.words.clear();
      }
      if (gone > 0 && line.reading.words.empty() && again.to_sheet.xx > 0 && line.to_sheet.xx > 0 &&
          2 * footprint_of(line).common_area(place) > place.area()) {
        emptied_[&again] = i;
      }
      const auto is_taken = [&](const Box &mark) {
        return place.common_area(Footprint(layout::rect_of(mark))) > 0;
      };
      if (gone > 0 && !std::all_of(line.place.marks.begin(), line.place.marks.end(), is_taken)) {
        std::erase_if(line.place.marks, is_taken);
      }
    });
    return true;
  }

  // If it has displaced a whole piece of a line, it takes that one's place in the order.
  bool take_place(ReadLine &again) {
    const auto found = emptied_.find(&again);
    if (found == emptied_.end() || !lines_[found->second].reading.words.empty()) {
      return false;
    }
    ReadLine &old = lines_[found->second];
    again.place.continues_line = old.place.continues_line;
    again.place.starts_block = old.place.starts_block;
    again.place.starts_paragraph = old.place.starts_paragraph;
    old = std::move(again);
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
    const Footprint place = footprint_of(again);
    grid_.for_each(place.box(), [&](int i) {
      ReadLine &line = lines_[i];
      std::vector<Word> &words = line.reading.words;
      const auto old = std::find_if(words.begin(), words.end(),
                                    [&](const Word &word) { return lies_in(place, word, line); });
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

  // Whether much of it lies in lines with words.
  [[nodiscard]] bool has_text_in(const Footprint &place) const {
    double covered = 0;
    grid_.for_each(place.box(), [&](int i) {
      covered += lines_[i].reading.words.empty() ? 0 : footprint_of(lines_[i]).common_area(place);
    });
    return 3 * covered > place.area();
  }

 private:
  static bool reaches_beyond(const Rect &box, const Word &word, const ReadLine &line) {
    const double slack = 2 * line.place.x_height;
    return x_of_step(line.strip, word.first_step()) < box.left - slack ||
           x_of_step(line.strip, word.last_step()) > box.right + slack;
  }

  static bool reaches_into(const Footprint &place, const Word &word, const ReadLine &line) {
    const auto holds = [&](double x) {
      return place.holds(x, line.place.baseline_at(x) - line.place.x_height / 2);
    };
    return holds(x_of_step(line.strip, word.first_step()) + line.place.x_height) ||
           holds(x_of_step(line.strip, word.last_step()) - line.place.x_height);
  }

  static bool lies_in(const Footprint &place, const Word &word, const ReadLine &line) {
    const double x = x_of_step(line.strip, (word.first_step() + word.last_step() + 1) / 2.0);
    return place.holds(x, line.place.baseline_at(x) - line.place.x_height / 2, line.place.x_height / 3);
  }

  std::vector<ReadLine> &lines_;
  layout::RectGrid grid_;
  std::map<const ReadLine *, int> emptied_;  // by the reading that did it
};

// Of lines that claim the same ink, one is chosen.
class Claims {
 public:
  explicit Claims(std::vector<Footprint> places)
      : places_(std::move(places)),
        grid_(places_, [](const Footprint &place) { return place.box(); }),
        is_granted_(places_.size()) {}

  [[nodiscard]] const Footprint &place(size_t claim) const { return places_[claim]; }
  [[nodiscard]] bool is_granted(size_t claim) const { return is_granted_[claim]; }
  void grant(size_t claim) { is_granted_[claim] = true; }

  [[nodiscard]] bool is_free(size_t claim) const {
    bool free = true;
    const Footprint &own = places_[claim];
    grid_.for_each(own.box(), [&](int i) {
      free = free &&
             !(is_granted_[i] && 2 * places_[i].common_area(own) > std::min(places_[i].area(), own.area()));
    });
    return free;
  }

 private:
  std::vector<Footprint> places_;
  layout::RectGrid grid_;
  std::vector<bool> is_granted_;
};

}  // namespace

SecondAttempt::SecondAttempt(const Scan &original, const PageAnalysis &page,
                             const std::vector<ReadLine> &lines, const Writing &writing)
    : sheet_(page.sheet) {
  const Legibility all = legibility_of(lines);
  std::vector<layout::Account> accounts(lines.size());
  std::transform(lines.begin(), lines.end(), accounts.begin(),
                 [&](const ReadLine &line) { return account_of(line, page, 2 * all.sure_text < all.text); });
  leftovers_ = layout::find_leftovers(page, accounts);
  // What runs across columns is CrossText's. Here it would be made of the first character of each.
  std::erase_if(leftovers_,
                [&](const Leftover &each) { return writing.is_vertical && each.to_sheet.xy != 0; });
  if (!writing.is_vertical) {
    std::vector<Leftover> display = layout::find_display_text(original, page, accounts, writing);
    std::move(display.begin(), display.end(), std::back_inserter(leftovers_));
  }
  patches_ = layout::draw_patches(page.sheet.scan(), leftovers_);
}

UnreadInk SecondAttempt::merge(std::vector<ReadLine> read, std::vector<ReadLine> &lines) const {
  std::vector<Footprint> places;
  std::vector<double> scores;
  for (size_t i = 0; i < read.size(); ++i) {
    read[i].strip.pitch =
        static_cast<i32>(read[i].strip.pitch * leftovers_[i].line.width / read[i].place.width);
    read[i].place = leftovers_[i].line;
    read[i].to_sheet = leftovers_[i].to_sheet;
    read[i].strip.left = static_cast<i32>(read[i].place.left);
    if (is_in_a_picture(leftovers_[i].lens)) {
      trim_doubtful_ends(read[i]);
    }
    places.push_back(footprint_of(read[i]));
    scores.push_back(legibility_of({&read[i], 1}).score + read[i].reading.sureness);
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
  Claims claims(std::move(places));
  for (const size_t i : order) {
    if (leftovers_[i].lens == Lens::widened || !is_convincing(read[i].reading, leftovers_[i])) {
      continue;
    }
    if (leftovers_[i].lens == Lens::raised) {
      merger.set_raised(read[i]);
    } else if (leftovers_[i].lens == Lens::closer) {
      merger.replace_word(read[i]);
    } else if (claims.is_free(i) && merger.displace(read[i], leftovers_[i].lens)) {
      claims.grant(i);
    }
  }

  std::vector<ReadLine> found;
  for (size_t i = 0; i < read.size(); ++i) {
    if (claims.is_granted(i) && !merger.take_place(read[i])) {
      found.push_back(std::move(read[i]));
    }
  }
  UnreadInk unread;
  for (const size_t i : order) {
    const size_t marks = leftovers_[i].line.marks.size();
    if (leftovers_[i].lens != Lens::respaced && leftovers_[i].lens != Lens::closer &&
        (leftovers_[i].is_plainly_text || may_be_text(read[i])) &&
        (leftovers_[i].redrawn || leftovers_[i].is_plainly_text ||
         !layout::is_repeated_shape(read[i].place, read[i].to_sheet, sheet_.ink())) &&
        claims.is_free(i) && !merger.has_text_in(claims.place(i))) {
      claims.grant(i);
      unread.boxes.push_back(claims.place(i).box());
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
