#include "ocr/structure/passages.hpp"

#include "core/quantile.hpp"
#include "ocr/structure/line_flow.hpp"

namespace gpuimg::structure {
namespace {

// In ems.
constexpr double kAfterMarker = 4.5;
constexpr double kWidestSpace = 3;
constexpr double kIndent = 0.7;
constexpr double kDeepestIndent = 10;
constexpr double kWidestLeading = 2.6;
constexpr double kTab = 2;
constexpr double kSmallestDot = 0.14;
constexpr double kLargestDot = 0.42;
constexpr double kLongLine = 20;

constexpr double kOtherSize = 1.17;
constexpr double kClearlyLarger = 1.35;
constexpr double kExtraSpace = 1.3;  // over the usual step from line to line

// Whether a word that is broken at a hyphen keeps it: it has one elsewhere on the page, or else its parts are
// words there and the whole is not.
bool is_compound(const LevelPage &page, const Word &start, const Word &end) {
  constexpr size_t kMostWords = 10'000;  // that are worth searching at each hyphen
  constexpr size_t kShortestPart = 5;
  if (!start.text().ends_with('-') || start.text().size() < 3 || page.words.size() > kMostWords) {
    return false;
  }
  // The first letter may be a capital in one place only.
  const auto stem_of = [](std::string_view word) {
    return word.substr(1, word.find_first_of(".,;:)", 1) - 1);
  };
  const std::string first(start.text(), 1, start.text().size() - 2);
  const std::string second = end.text().substr(0, end.text().find_first_of(".,;:)", 1));
  const auto is_used = [&](std::string_view stem) {
    return std::any_of(page.words.begin(), page.words.end(), [&](const Word &word) {
      return word.text().size() > stem.size() && word.text().size() < stem.size() + 3 &&
             word.text()[1] == stem[0] && &word != &end && stem_of(word.text()) == stem;
    });
  };
  return is_used(first + '-' + second) ||
         (std::min(first.size() + 1, second.size()) >= kShortestPart && is_used(first) &&
          is_used(second.substr(1)) && !is_used(first + second));
}

class Splitter {
 public:
  Splitter(const LevelPage &page, std::vector<Line> lines) : page_(page), lines_(std::move(lines)) {
    std::vector<double> steps;
    for (size_t i = 1; i < lines_.size(); ++i) {
      if (is_under(lines_[i - 1], lines_[i])) {
        steps.push_back((lines_[i].y - lines_[i - 1].y) / page.em);
      }
    }
    constexpr double kUsual = 0.4;  // a quantile
    constexpr size_t kLeastSteps = 4;
    constexpr double kCommonLeading = 1.25;
    leading_ = steps.size() < kLeastSteps ? kCommonLeading : std::max(quantile(steps, kUsual), 1.0);
  }

  std::vector<Passage> run() {
    std::vector<Passage> passages;
    for (size_t first = 0, end = 1; first < lines_.size(); first = end++) {
      while (end < lines_.size() && goes_on(first, end)) {
        ++end;
      }
      passages.push_back(passage_of(first, end));
    }
    return passages;
  }

 private:
  static bool is_under(const Line &upper, const Line &lower) {
    const double step = (lower.y - upper.y) / std::max(upper.em, lower.em);
    return step > kSameHeight && step < kWidestLeading && upper.x.overlap(lower.x) > -kWidestSpace * upper.em;
  }

  // In the way that the line is read.
  static Span along(const Line &line, const Span &x) {
    return line.direction == TextDirection::right_to_left ? Span{-x.to, -x.from} : x;
  }
  static double start_of(const Line &line) { return along(line, line.x).from; }
  static double end_of(const Line &line) { return along(line, line.x).to; }

  [[nodiscard]] const Word &first_word(const Line &line) const { return page_.words[line.words.front()]; }
  [[nodiscard]] const Word &last_word(const Line &line) const { return page_.words[line.words.back()]; }

  [[nodiscard]] bool is_bold(const Line &line) const {
    const auto bold = std::count_if(line.words.begin(), line.words.end(), [&](int word) {
      return page_.words[word].is_bold || count_letters(page_.words[word].text()) == 0;
    });
    return bold == std::ssize(line.words) && (first_word(line).is_bold || last_word(line).is_bold);
  }

  // In ems.
  [[nodiscard]] double gap_after(const Line &line, size_t word) const {
    return -page_.words[line.words[word]].ink.x.overlap(page_.words[line.words[word + 1]].ink.x) / line.em;
  }

  [[nodiscard]] Marker marker_at(const Line &line) const {
    if (line.words.size() < 2) {
      return Marker::none;
    }
    const Word &word = first_word(line);
    const double gap = gap_after(line, 0);
    // A bullet is often read as the character that looks most like it.
    const bool is_dot = word.text().size() <= 2 &&
                        std::abs(word.ink.y.middle() - word.y) < kLargestDot / 2 * line.em &&
                        std::min(word.ink.x.length(), word.ink.y.length()) > kSmallestDot * line.em &&
                        std::max(word.ink.x.length(), word.ink.y.length()) < kLargestDot * line.em;
    // "o" and "e" are words too, and the spaces of a typewritten or a justified line are all wide.
    const bool is_set_off =
        gap > kIndent &&
        (line.words.size() == 2 ? gap > page_.space + kIndent / 2 : gap > gap_after(line, 1) + kIndent / 2);
    if (is_dot || (is_set_off &&
                   (word.text() == "o" || word.text() == "e" || word.text() == "©" || word.text() == "»"))) {
      return Marker::bullet;
    }
    if (page_.words[line.words[1]].is_number) {
      return is_nil(word.text()) ? Marker::none : marker_of(word.text());  // which may be its sign
    }
    const bool is_counted =
        section_depth(word.text()) == 1 && !word.text().ends_with('.') && gap > page_.space + kIndent / 2;
    return is_counted ? Marker::label : marker_of(word.text());
  }

  // Whether a line stands under the one before it as in one paragraph.
  [[nodiscard]] bool is_close(size_t index) const {
    const Line &upper = lines_[index - 1];
    const Line &line = lines_[index];
    return is_under(upper, line) && line.y - upper.y < kExtraSpace * leading_ * std::max(line.em, page_.em);
  }

  // Where the lines around it end, in its column.
  [[nodiscard]] double margin_near(size_t index) const {
    constexpr size_t kReach = 3;
    const Line &line = lines_[index];
    double margin = end_of(line);
    for (size_t i = index; i > 0 && index - i < kReach && is_close(i); --i) {
      margin = std::max(margin, along(line, lines_[i - 1].x).to);
    }
    for (size_t i = index + 1; i < lines_.size() && i - index <= kReach && is_close(i); ++i) {
      margin = std::max(margin, along(line, lines_[i].x).to);
    }
    return margin;
  }

  // As an entry of a contents page does.
  [[nodiscard]] bool ends_after_tab(const Line &line) const {
    const size_t count = line.words.size();
    if (count < 2 || !(last_word(line).is_number || page_number(last_word(line).text()))) {
      return false;
    }
    const Word &before = page_.words[line.words[count - 2]];
    return -last_word(line).ink.x.overlap(before.ink.x) > kTab * line.em || before.text().ends_with("..") ||
           (count > 2 && before.text() == "." && page_.words[line.words[count - 3]].text().ends_with('.'));
  }

  // Whether line `index` belongs to the passage that starts at `first`.
  [[nodiscard]] bool goes_on(size_t first, size_t index) const {
    const Line &upper = lines_[index - 1];
    const Line &line = lines_[index];
    const double em = std::max(upper.em, line.em);
    if (first_word(upper).is_turned || first_word(line).is_turned) {
      return upper.paragraph == line.paragraph;
    }
    const std::string &ending = last_word(upper).text();
    const bool is_mid_sentence = !ends_sentence(ending) && starts_with_small_letter(first_word(line).text());
    const double step = (line.y - upper.y) / std::max(em, page_.em);
    if (!is_under(upper, line) || step > kExtraSpace * leading_ * (is_mid_sentence ? kOtherSize : 1) ||
        ends_after_tab(upper) ||
        (ends_sentence(ending) && (first_word(line).text() == "Q." || first_word(line).text() == "A.") &&
         start_of(line) > start_of(upper) - kIndent * em)) {
      return false;
    }
    const double margin = std::max(margin_near(index - 1), along(upper, line.x).to);
    const double room = (margin - end_of(upper) - first_word(line).ink.x.length()) / em;
    if (marker_at(line) != Marker::none &&
        (marker_at(lines_[first]) == marker_at(line) ||
         (marker_at(lines_[first]) != Marker::none && upper.x.length() < kLongLine * em) || room > 1 ||
         ending.ends_with(':') || ending.ends_with(';') ||
         (marker_at(line) == Marker::bullet && !is_nil(first_word(line).text())) ||
         (marker_at(lines_[first]) != Marker::none &&
          std::abs(start_of(line) - start_of(upper)) > kIndent * em) ||
         (upper.paragraph != line.paragraph && ends_sentence(ending)) || is_bold(upper) != is_bold(line))) {
      return false;
    }
    const bool is_centred = std::abs(upper.x.middle() - line.x.middle()) < kIndent * em &&
                            std::abs(upper.x.from - line.x.from) > kIndent * em;
    if (is_mid_sentence && marker_at(line) == Marker::none &&
        (room < kTab * kWidestSpace || upper.x.length() > kLongLine * em || is_centred || is_bold(upper))) {
      return em < 2 * std::min(upper.em, line.em);
    }
    if (index == first + 1 && upper.words.size() == 2 && is_centred &&
        starts_caption(text_of(page_, upper.words))) {
      return true;
    }
    // Sizes and weights are not sure enough to part a full line of text from the next.
    const bool is_full = room < 0 && upper.x.length() > kLongLine * em && !ends_sentence(ending) &&
                         em < kClearlyLarger * std::min(upper.em, line.em);
    if (is_full && !is_centred) {
      return true;
    }
    if (em > kOtherSize * std::min(upper.em, line.em) && (room > 0 || index - first < 3)) {
      return false;
    }
    if (is_bold(upper) != is_bold(line) &&
        (is_bold(upper) ? is_bold(lines_[first]) : ends_sentence(ending))) {
      return false;
    }
    if (is_centred && (is_bold(line) || ending.ends_with('-') || ending.ends_with("—") ||
                       em > kOtherSize * page_.em || starts_caption(text_of(page_, lines_[first].words)))) {
      return !starts_caption(text_of(page_, line.words));
    }
    return room < (ends_sentence(ending) ? 1 : kTab) && !is_indented(first, index);
  }

  // The second line of an item or a reference hangs, and starts no paragraph by that.
  [[nodiscard]] bool is_indented(size_t first, size_t index) const {
    const Line &upper = lines_[index - 1];
    const Line &line = lines_[index];
    const double indent = (start_of(line) - start_of(upper)) / line.em;
    const bool has_ended = ends_sentence(last_word(upper).text()) || last_word(upper).text().ends_with(':');
    if (index == first + 1) {
      return marker_at(upper) == Marker::none &&
             ((has_ended && upper.paragraph != line.paragraph) || indent < -kDeepestIndent);
    }
    const bool hangs = start_of(lines_[first + 1]) - start_of(lines_[first]) > kIndent * line.em;
    return (hangs && indent < -kIndent) ||
           ((indent > kIndent || upper.paragraph != line.paragraph) && has_ended);
  }

  [[nodiscard]] Passage passage_of(size_t first, size_t end) const {
    Passage passage{.is_bold = true, .marker = marker_at(lines_[first])};
    std::vector<int> words;
    std::vector<double> sizes;
    for (size_t i = first; i < end; ++i) {
      const Line &line = passage.lines.emplace_back(lines_[i]);
      words.insert(words.end(), line.words.begin(), line.words.end());
      passage.area.include({line.x, Span{line.y, line.y}.grown(line.em / 2)});
      passage.is_bold = passage.is_bold && is_bold(line);
      sizes.push_back(line.em);
    }
    passage.em = median(sizes);
    passage.text = text_of(page_, words);
    constexpr double kNarrowestColumn = 9;  // ems
    const Line &last = lines_[end - 1];
    // A lone line has no margin of its own, so the one above shows whether it is full.
    const bool is_lone = end == first + 1 && first > 0 && lines_[first - 1].y < last.y &&
                         lines_[first - 1].x.overlap(last.x) > 0;
    const double margin = std::max(margin_near(end - 1), margin_near(is_lone ? first - 1 : end - 1));
    passage.is_cut = !ends_sentence(passage.text) && last.x.length() > kNarrowestColumn * last.em &&
                     margin - end_of(last) < kAfterMarker * last.em && !passage.text.ends_with(':');
    return passage;
  }

  const LevelPage &page_;
  std::vector<Line> lines_;
  double leading_ = 0;  // ems
};

}  // namespace

std::string text_of(const LevelPage &page, std::span<const int> words) {
  std::string text;
  const Word *last = nullptr;
  for (const int index : words) {
    const Word &word = page.words[index];
    if (last != nullptr && std::abs(word.y - last->y) > kSameHeight * word.em &&
        (word.line != last->line || word.ink.x.from < last->ink.x.to)) {
      if (is_compound(page, *last, word)) {
        text += word.text();
      } else {
        append_line(text, word.text());
      }
    } else {
      text.append(last != nullptr && word.follows_space ? " " : "").append(word.text());
    }
    last = &word;
  }
  return text;
}

std::vector<Passage> find_passages(const LevelPage &page, const std::vector<bool> &is_taken) {
  return Splitter(page, flowing_lines(page, is_taken)).run();
}

}  // namespace gpuimg::structure
