#include "ocr/structure/listings.hpp"

#include "core/quantile.hpp"
#include "ocr/structure/line_flow.hpp"
#include "ocr/structure/passages.hpp"

namespace gpuimg::structure {
namespace {

// In ems.
constexpr double kWidestLeading = 1.7;
constexpr double kWidestBreak = 4.2;  // two blank lines
constexpr double kDeepestIndent = 30;

constexpr double kNarrowestSpace = 0.8;  // of a fixed pitch
constexpr size_t kProseWords = 7;        // in a line

// How many characters wide a word is. A scanned word's box lacks the white beside its first and last.
double cells_of(const Word &word, bool is_own) {
  constexpr double kBearings = 0.25;
  return count_characters(word.text()) - (is_own ? 0 : kBearings);
}

double pitch_of(const LevelPage &page, const Line &line) {
  double width = 0;
  double cells = 0;
  for (const int index : line.words) {
    width += page.words[index].ink.x.length();
    cells += cells_of(page.words[index], line.is_own);
  }
  return width / cells;
}

bool has_narrow_spaces(const LevelPage &page, const Line &line) {
  const double least = kNarrowestSpace * pitch_of(page, line);
  size_t narrow = 0;
  for (size_t i = 1; i < line.words.size(); ++i) {
    narrow += -page.words[line.words[i]].ink.x.overlap(page.words[line.words[i - 1]].ink.x) < least ? 1 : 0;
  }
  return 2 * narrow >= line.words.size();
}

// Whether each character and space takes `pitch`. OCR may have miscounted some words.
bool keeps_pitch(const LevelPage &page, const Line &line, double pitch) {
  constexpr double kMostSpaces = 12;  // that are counted
  const double slack = line.is_own ? 1.1 + 0.08 * pitch : 0.4 * pitch;
  int fitting = 0;  // characters, but for lone ones, which in a row of dots all fit
  int misfitting = 0;
  const Word *last = nullptr;
  for (const int index : line.words) {
    const Word &word = page.words[index];
    const double cells = cells_of(word, line.is_own);
    const double spaces = last != nullptr ? (word.ink.x.from - last->ink.x.to) / pitch : 1;
    const bool is_in_step =
        !line.is_own || spaces > kMostSpaces || std::abs(spaces - std::round(spaces)) < slack / pitch;
    const bool fits = std::abs(word.ink.x.length() - cells * pitch) < slack + 0.01 * cells * pitch &&
                      spaces > kNarrowestSpace && is_in_step;
    (fits ? fitting : misfitting) +=
        cells > 1 || (line.is_own && !fits) ? static_cast<int>(std::ceil(cells)) : 0;
    last = &word;
  }
  return misfitting <= fitting / (line.is_own ? 3 : 2);
}

// Some signs of a statement may be in another font.
bool may_have_pitch(const LevelPage &page, const Line &line, double pitch) {
  constexpr double kSlack = 0.12;
  return keeps_pitch(page, line, pitch) || (std::abs(pitch_of(page, line) - pitch) < kSlack * pitch &&
                                            code_sign_of(text_of(page, line.words)) == CodeSign::statement);
}

// 0 unless the line alone shows a fixed pitch. Digits have one in most fonts, and so has Chinese.
double fixed_pitch_of(const LevelPage &page, const Line &line) {
  constexpr size_t kLeastBytes = 10;
  size_t bytes = 0;
  size_t latin_words = 0;
  for (const int index : line.words) {
    const Word &word = page.words[index];
    bytes += word.text().size();
    latin_words += !word.is_number && word.text().size() > 1 && reach_of(word.text()).is_known ? 1 : 0;
  }
  if (bytes < kLeastBytes || latin_words < 2 || page.words[line.words[0]].is_turned) {
    return 0;
  }
  const double pitch = pitch_of(page, line);
  return keeps_pitch(page, line, pitch) ? pitch : 0;
}

// Whether no line has a fixed pitch or ends a statement. It spares most pages the search.
bool is_plain_text(const LevelPage &page) {
  return std::none_of(page.lines.begin(), page.lines.end(), [&](const Line &line) {
    const Word &first = page.words[line.words.front()];
    const std::string &last = page.words[line.words.back()].text();
    return last.ends_with(");") || last == ";" || last.ends_with('{') || last.ends_with('}') ||
           (line.words.size() > 1 && page.words[line.words[1]].ink.x.from - first.ink.x.to > 0.35 * line.em &&
            fixed_pitch_of(page, line) > 0);
  });
}

// If rules run through it, or it has many numbers and is no code.
bool may_be_table(const LevelPage &page, const Listing &listing, StanzaKind kind) {
  const Area inner{listing.area.x.grown(-page.em), listing.area.y.grown(-page.em / 2)};
  const auto cross = [](std::span<const Rule> rules, const Span &along) {
    return std::any_of(rules.begin(), rules.end(),
                       [&](const Rule &rule) { return rule.along.overlap(along) > 0; });
  };
  const auto numbers = std::count_if(listing.words.begin(), listing.words.end(),
                                     [&](int word) { return page.words[word].is_number; });
  return cross(rules_at(page.level_rules, inner.y), inner.x) ||
         cross(rules_at(page.upright_rules, inner.x), inner.y) ||
         (kind != StanzaKind::code && 4 * numbers > std::ssize(listing.words));
}

class ListingFinder {
 public:
  ListingFinder(const LevelPage &page, std::vector<Line> lines) : page_(page), lines_(std::move(lines)) {
    for (const Line &line : lines_) {
      pitches_.push_back(fixed_pitch_of(page, line));
      if (line.words.size() >= kProseWords) {
        ++(has_narrow_spaces(page, line) ? printed_lines_ : typed_lines_);
      }
    }
    // Short lines take the pitch of a neighbour.
    for (size_t i = lines_.size(); i > 1; --i) {
      pass_pitch(i - 1, i - 2);
    }
    for (size_t i = 1; i < lines_.size(); ++i) {
      pass_pitch(i - 1, i);
      pitches_[i] = pitches_[i] == 0 && is_amid_code(i) ? pitches_[i - 1] : pitches_[i];
    }
    join_rows();
  }

  [[nodiscard]] std::vector<Listing> run() const {
    std::vector<Listing> listings;
    for (size_t first = 0; first < lines_.size();) {
      size_t end = end_of_stanza(first);
      StanzaKind kind = kind_of(measure(first, end));
      while (kind != StanzaKind::text && end < lines_.size() && are_alike(end - 1, end, kWidestBreak)) {
        const size_t next_end = end_of_stanza(end);
        const StanzaKind next = kind_of(measure(end, next_end));
        if (next == StanzaKind::text) {
          break;
        }
        kind = std::max(kind, next);
        end = next_end;
      }
      if (kind > StanzaKind::undecided && is_sure(first, end)) {
        listings.push_back(listing_of(first, end));
        listings.back().may_be_table = may_be_table(page_, listings.back(), kind);
      }
      first = end;
    }
    return listings;
  }

 private:
  [[nodiscard]] bool is_near(size_t upper, size_t lower, double widest_step) const {
    const Line &a = lines_[upper];
    const Line &b = lines_[lower];
    const double em = std::max({a.em, b.em, page_.em});
    const double step = (b.y - a.y) / em;
    return std::abs(step) < kSameHeight
               ? b.x.from > a.x.from
               : step > 0 && step < widest_step && a.x.overlap(b.x) > -kDeepestIndent * em;
  }

  void pass_pitch(size_t from, size_t to) {
    const double pitch = pitches_[from];
    const Line &line = lines_[to];
    const bool may_number_page = line.words.size() == 1 && page_.words[line.words[0]].is_number;
    if (pitch > 0 && pitches_[to] == 0 &&
        is_near(std::min(from, to), std::max(from, to), may_number_page ? kWidestLeading : kWidestBreak) &&
        may_have_pitch(page_, line, pitch)) {
      pitches_[to] = pitch;
    }
  }

  // As a comment in another font is.
  [[nodiscard]] bool is_amid_code(size_t index) const {
    const Line &line = lines_[index];
    return pitches_[index - 1] > 0 && index + 1 < lines_.size() &&
           keeps_pitch(page_, lines_[index + 1], pitches_[index - 1]) &&
           is_near(index - 1, index, kWidestBreak) && is_near(index, index + 1, kWidestBreak) &&
           (is_near(index - 1, index, kWidestLeading) || is_near(index, index + 1, kWidestLeading)) &&
           line.x.from > std::min(lines_[index - 1].x.from, lines_[index + 1].x.from) + line.em / 2;
  }

  // Whether two lines lie in one column of the page.
  [[nodiscard]] bool share_column(const Line &left, const Line &right) const {
    return printed_lines_ == 0 || std::any_of(lines_.begin(), lines_.end(), [&](const Line &line) {
             return line.x.holds(left.x.to) && line.x.holds(right.x.from);
           });
  }

  // The comments on the right of some code may come as a column of their own.
  void join_rows() {
    constexpr size_t kMostLines = 400;
    if (lines_.size() > kMostLines) {
      return;
    }
    for (size_t i = 0; i < lines_.size(); ++i) {
      Line &left = lines_[i];
      for (Line &right : pitches_[i] > 0 && !left.words.empty() ? lines_ : std::span<Line>()) {
        if (std::abs(right.y - left.y) < left.em / 5 && right.x.from > left.x.to && !right.words.empty() &&
            may_have_pitch(page_, right, pitches_[i]) && share_column(left, right)) {
          left.words.insert(left.words.end(), right.words.begin(), right.words.end());
          right.words.clear();
        }
      }
    }
    for (size_t i = lines_.size(); i-- > 0;) {
      std::vector<int> &words = lines_[i].words;
      if (words.empty()) {
        lines_.erase(lines_.begin() + static_cast<ptrdiff_t>(i));
        pitches_.erase(pitches_.begin() + static_cast<ptrdiff_t>(i));
      } else if (pitches_[i] > 0) {
        std::sort(words.begin(), words.end(),
                  [&](int a, int b) { return page_.words[a].ink.x.from < page_.words[b].ink.x.from; });
        lines_[i] = part_of(page_, lines_[i], words);
      }
    }
  }

  [[nodiscard]] bool are_alike(size_t upper, size_t lower, double widest_step) const {
    constexpr double kOtherPitch = 1.08;
    return is_near(upper, lower, widest_step) && std::max(pitches_[upper], pitches_[lower]) <=
                                                     kOtherPitch * std::min(pitches_[upper], pitches_[lower]);
  }

  [[nodiscard]] bool is_caption(size_t line) const {
    return starts_caption(text_of(page_, lines_[line].words));
  }

  [[nodiscard]] bool is_prose(const Line &line) const {
    return line.words.size() >= kProseWords && code_sign_of(text_of(page_, line.words)) == CodeSign::none;
  }

  // A caption, or a printed line of prose, is one by itself.
  [[nodiscard]] size_t end_of_stanza(size_t first) const {
    const auto stands_alone = [&](size_t i) {
      return is_caption(i) || (pitches_[i] == 0 && is_prose(lines_[i]));
    };
    size_t end = first + 1;
    if (!stands_alone(first)) {
      while (end < lines_.size() && are_alike(end - 1, end, kWidestLeading) && !stands_alone(end)) {
        ++end;
      }
    }
    return end;
  }

  [[nodiscard]] StanzaMeasures measure(size_t first, size_t end) const {
    StanzaMeasures found{.lines = static_cast<int>(end - first),
                         .is_caption = is_caption(first),
                         .has_fixed_pitch = pitches_[first] > 0,
                         .is_set_off = lines_[first].is_own && printed_lines_ > typed_lines_ / 4};
    for (const Line &line : std::span(lines_).subspan(first, end - first)) {
      const CodeSign sign = code_sign_of(text_of(page_, line.words));
      found.code += sign != CodeSign::none ? 1.0 / found.lines : 0;
      found.statements += sign == CodeSign::statement ? 1.0 / found.lines : 0;
      found.prose += is_prose(line) ? 1.0 / found.lines : 0;
    }
    return found;
  }

  // OCR may read a speck as a brace. A lone line may be part of a sentence, unless it is indented.
  [[nodiscard]] bool is_sure(size_t first, size_t end) const {
    const Line &line = lines_[first];
    const StanzaMeasures whole = measure(first, end);
    if (!line.is_own) {
      return whole.statements * whole.lines > 1.5 ||
             (whole.has_fixed_pitch && whole.code * whole.lines > 3.5);
    }
    return lines_[end - 1].y - line.y > kSameHeight * line.em ||
           (whole.is_set_off && whole.code > 0 && first > 0 && is_near(first - 1, first, kWidestBreak) &&
            line.x.from > lines_[first - 1].x.from + line.em / 2);
  }

  [[nodiscard]] Listing listing_of(size_t first, size_t end) const {
    const std::span lines = std::span(lines_).subspan(first, end - first);
    Listing listing;
    std::vector<double> pitches;
    std::vector<double> steps;
    for (const Line &line : lines) {
      listing.area.include({line.x, Span{line.y, line.y}.grown(line.em / 2)});
      pitches.push_back(pitch_of(page_, line));
      if (&line != lines.data() && line.y - (&line)[-1].y > line.em / 2) {
        steps.push_back(line.y - (&line)[-1].y);
      }
    }
    const double pitch = median(pitches);
    const double leading = std::clamp(quantile(steps, 0.2), 0.8 * page_.em, kWidestLeading * page_.em);
    const auto count = [](double length, double unit, double least) {
      constexpr double kMost = 200;
      return static_cast<size_t>(std::clamp(std::round(length / unit), least, kMost));
    };
    const Line *above = nullptr;
    for (const Line &line : lines) {
      const bool starts_row = above == nullptr || line.y - above->y > leading / 2;
      listing.text.append(above != nullptr && starts_row ? count(line.y - above->y, leading, 1) : 0, '\n');
      const double bearings = line.is_own ? 0 : pitch / 3;
      for (const int index : line.words) {
        const Word &word = page_.words[index];
        const double x = word.ink.x.from;
        listing.text.append(starts_row && index == line.words[0]
                                ? count(x - listing.area.x.from, pitch, 0)
                                : count(x - page_.words[listing.words.back()].ink.x.to - bearings, pitch,
                                        word.follows_space ? 1 : 0),
                            ' ');
        listing.text += word.text();
        listing.words.push_back(index);
      }
      above = &line;
    }
    return listing;
  }

  const LevelPage &page_;
  std::vector<Line> lines_;
  std::vector<double> pitches_;  // of each line; 0 if it has none that is fixed
  // Of the long lines.
  int typed_lines_ = 0;
  int printed_lines_ = 0;
};

}  // namespace

std::vector<Listing> find_listings(const LevelPage &page, const std::vector<bool> &is_taken) {
  return is_plain_text(page) ? std::vector<Listing>()
                             : ListingFinder(page, flowing_lines(page, is_taken)).run();
}

}  // namespace gpuimg::structure
