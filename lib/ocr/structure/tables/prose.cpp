#include "ocr/structure/tables/prose.hpp"

#include "ocr/structure/wording.hpp"

namespace gpuimg::structure {
namespace {

// In ems.
constexpr double kNarrowestProse = 10;
constexpr double kWidestCell = 25;  // that starts within a sentence
constexpr double kWidestLeading = 2.4;
constexpr double kDeepestIndent = 4;
constexpr double kEven = 0.22;  // from one step between lines to the next

constexpr size_t kLeastWords = 3;  // in a line
constexpr size_t kUsualWords = 4;
constexpr size_t kLeastLines = 3;
constexpr double kFullLine = 0.72;   // of the next line's width
constexpr double kLeastFlow = 0.45;  // the share of lines that go on with a sentence

using Paragraph = std::vector<int>;

bool is_long(const Phrase &phrase) {
  return phrase.x.length() >= kNarrowestProse * phrase.em && !phrase.has_leader &&
         (phrase.words.size() >= kLeastWords || starts_unspaced(phrase.text));
}

int next_line(const LevelPage &page, const std::vector<Phrase> &phrases, const Phrase &upper) {
  for (auto [i, end] = phrases_at(phrases, {upper.y + upper.em / 2, upper.y + kWidestLeading * upper.em});
       i < end; ++i) {
    const Phrase &lower = phrases[i];
    if (lower.x.overlap(upper.x) > 0) {
      const bool follows = std::abs(lower.x.from - upper.x.from) < kDeepestIndent * upper.em &&
                           upper.x.length() > kFullLine * lower.x.length() &&
                           (lower.right < 0 || phrases[lower.right].x.from > upper.x.to || is_long(lower)) &&
                           ruled_share(page.level_rules, {upper.y, lower.y}, upper.x) < 1;
      return follows ? i : -1;
    }
  }
  return -1;
}

// Scripts without capitals show it only by their full lines.
bool goes_on(const Phrase &upper, const Phrase &lower) {
  const bool is_justified = std::abs(upper.x.to - lower.x.to) < upper.em / 4 && is_long(lower);
  return starts_with_small_letter(lower.text) || ends_unfinished(upper.text) ||
         (is_justified && !has_small_letter(lower.text) && count_letters(lower.text) > kNarrowestProse);
}

std::vector<Paragraph> find_paragraphs(const LevelPage &page, const std::vector<Phrase> &phrases) {
  std::vector<Paragraph> paragraphs;
  std::vector<bool> is_used(phrases.size());
  for (int first = 0; first < std::ssize(phrases); ++first) {
    Paragraph lines;
    double flowing = 0;
    size_t words = 0;
    for (int i = first; i >= 0 && !is_used[i];
         i = is_long(phrases[i]) ? next_line(page, phrases, phrases[i]) : -1) {
      if (lines.size() > 1 && std::abs(phrases[i].y - 2 * phrases[lines.back()].y +
                                       phrases[lines.end()[-2]].y) > kEven * phrases[i].em) {
        break;
      }
      flowing += !lines.empty() && goes_on(phrases[lines.back()], phrases[i]) ? 1 : 0;
      words += starts_unspaced(phrases[i].text) ? kUsualWords : phrases[i].words.size();
      is_used[i] = true;
      lines.push_back(i);
    }
    if (lines.size() >= kLeastLines && words > kUsualWords * (lines.size() - 1) &&
        flowing >= kLeastFlow * static_cast<double>(lines.size() - 1)) {
      paragraphs.push_back(std::move(lines));
    }
  }
  return paragraphs;
}

// A cell's paragraph starts level with a short entry, and nothing new starts beside its other lines.
bool is_cell(const std::vector<Phrase> &phrases, const Paragraph &lines, int Phrase::*side) {
  const int beside = phrases[lines.front()].*side;
  if (beside < 0 || phrases[beside].is_prose ||
      (starts_with_small_letter(phrases[beside].text) && phrases[beside].words.size() > 1)) {
    return false;
  }
  if (starts_with_small_letter(phrases[lines.front()].text) &&
      phrases[lines.front()].x.length() > kWidestCell * phrases[lines.front()].em) {
    return false;
  }
  const auto has_value = [&](int line) {
    return phrases[line].right >= 0 && phrases[phrases[line].right].is_number;
  };
  if (side == &Phrase::right && std::all_of(lines.begin(), lines.end(), has_value)) {
    return true;
  }
  int flowing = 0;
  int crowded = 0;
  for (size_t i = 1; i < lines.size(); ++i) {
    const Phrase &line = phrases[lines[i]];
    if (!goes_on(phrases[lines[i - 1]], line)) {
      continue;
    }
    ++flowing;
    bool is_crowded = false;
    for (auto [k, end] = phrases_at(phrases, Span{line.y, line.y}.grown(0.6 * line.em)); k < end; ++k) {
      const Phrase &other = phrases[k];
      const bool is_on_side = side == &Phrase::left ? other.x.to < line.x.from : other.x.from > line.x.to;
      is_crowded = is_crowded || (is_on_side && (other.is_prose || !starts_with_small_letter(other.text)));
    }
    crowded += is_crowded ? 1 : 0;
  }
  return 3 * crowded <= flowing;
}

}  // namespace

void mark_prose(const LevelPage &page, std::vector<Phrase> &phrases) {
  std::vector<Paragraph> paragraphs = find_paragraphs(page, phrases);
  const auto mark = [&](const Paragraph &lines, bool is_prose) {
    for (const int line : lines) {
      phrases[line].is_prose = is_prose;
    }
  };
  for (const Paragraph &lines : paragraphs) {
    mark(lines, true);
  }
  std::sort(paragraphs.begin(), paragraphs.end(), [&](const Paragraph &a, const Paragraph &b) {
    return phrases[a[0]].x.from < phrases[b[0]].x.from;
  });
  for (const Paragraph &lines : paragraphs) {
    mark(lines, !is_cell(phrases, lines, &Phrase::left) && !is_cell(phrases, lines, &Phrase::right));
  }
}

}  // namespace gpuimg::structure
