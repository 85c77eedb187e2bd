#include "ocr/structure/tables/phrases.hpp"

#include <utility>

#include "ocr/structure/groups.hpp"
#include "ocr/structure/wording.hpp"

namespace gpuimg::structure {
namespace {

// No line has more, but a page may have any number of specks at one height.
constexpr int kMostNeighbours = 200;

// In ems, beyond the page's usual space.
constexpr double kWiderThanSpace = 0.35;
constexpr double kBetweenNumbers = 0.22;

// As in 12 500.
bool are_thousands(const Word &left, const Word &right) {
  const std::string &text = right.text();
  return left.text().find_first_of(".,)") == std::string::npos &&
         std::min(text.find_first_not_of("0123456789"), text.size()) == 3;
}

// Such as 1,200 or 3.5, which no other number goes on from.
bool is_whole_amount(const std::string &text) {
  return text.find_first_not_of("0123456789.,") == std::string::npos &&
         text.find_first_of(".,", 1) < text.size() - 1;
}

bool is_ruled_between(const LevelPage &page, const Word &left, const Word &right) {
  const double slack = 0.15 * left.em;  // a word's box may take in some of the rule
  const auto rules = rules_at(page.upright_rules, {left.ink.x.to - slack, right.ink.x.from + slack});
  return std::any_of(rules.begin(), rules.end(), [&](const Rule &rule) { return rule.along.holds(left.y); });
}

// `opens` says that `left` is the first word of its phrase.
bool belong_together(const LevelPage &page, const Word &left, const Word &right, bool opens) {
  constexpr double kStretchedSpace = 1.25;  // ems, in justified text or after a sentence
  constexpr double kAfterBullet = 2.5;
  constexpr double kAfterCurrency = 7;
  const double em = std::max(left.em, right.em);
  const double gap = (right.ink.x.from - left.ink.x.to) / em;
  if (std::abs(left.y - right.y) > kSameLine * em || is_ruled_between(page, left, right)) {
    return false;
  }
  if (left.is_number &&
      (is_currency_sign(right.text()) ? gap > page.space
                                      : right.text()[0] == '$' && left.text()[0] == '$' &&
                                            !left.text().ends_with(',') && gap > page.space / 2)) {
    return false;
  }
  const bool are_numbers =
      left.is_number && right.is_number && !are_thousands(left, right) && !left.text().ends_with(',');
  if (are_numbers && is_whole_amount(left.text()) && is_whole_amount(right.text()) && gap > page.space / 2) {
    return false;
  }
  const bool ends_amount = left.is_number && left.text().find_first_of(".%$") < left.text().size() - 1 &&
                           !starts_with_small_letter(right.text()) && !right.is_number;
  if (gap <= page.space + (are_numbers || ends_amount ? kBetweenNumbers : kWiderThanSpace)) {
    return true;
  }
  if (opens && is_currency_sign(left.text())) {
    return gap < kAfterCurrency && (right.is_number || is_nil(right.text()));
  }
  if (opens && marker_of(left.text()) == Marker::bullet && !is_nil(left.text())) {
    return gap < kAfterBullet && !right.is_number;
  }
  const bool is_sentence =
      left.line == right.line && !opens &&
      (ends_sentence(left.text()) ? left.has_small_letter || right.has_small_letter
                                  : left.has_small_letter && starts_with_small_letter(right.text()));
  return gap < kStretchedSpace && (is_sentence || right.text() == "%");
}

void sort_and_link(std::vector<Phrase> &phrases) {
  std::stable_sort(phrases.begin(), phrases.end(),
                   [](const Phrase &a, const Phrase &b) { return a.y < b.y; });
  const auto count = static_cast<int>(phrases.size());
  for (int i = 0; i < count; ++i) {
    for (int k = i + 1; k < std::min(count, i + kMostNeighbours) &&
                        phrases[k].y - phrases[i].y < kSameLine * std::max(phrases[i].em, phrases[k].em);
         ++k) {
      const auto [a, b] = phrases[i].x.middle() < phrases[k].x.middle() ? std::pair(i, k) : std::pair(k, i);
      int &right = phrases[a].right;
      int &left = phrases[b].left;
      right = right < 0 || phrases[b].x.from < phrases[right].x.from ? b : right;
      left = left < 0 || phrases[a].x.to > phrases[left].x.to ? a : left;
    }
  }
}

std::vector<Phrase> split_lines(const LevelPage &page) {
  std::vector<Phrase> pieces;
  for (const Line &line : page.lines) {
    std::vector<int> order = line.words;
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
      return page.words[a].ink.x.middle() < page.words[b].ink.x.middle();
    });
    std::vector<int> words;
    const auto finish = [&](bool has_leader) {
      if (!words.empty()) {
        pieces.push_back(phrase_of(page, std::exchange(words, {})));
        pieces.back().has_leader = has_leader;
      }
    };
    for (size_t i = 0; i < order.size(); ++i) {
      const Word &word = page.words[order[i]];
      const auto is_dot = [&](size_t at) { return at < order.size() && page.words[order[at]].text() == "."; };
      const bool leads = is_leader(word.text()) || (is_dot(i) && (is_dot(i + 1) || is_dot(i - 1)));
      if (leads || word.is_turned || word.is_stray || word.is_set_aside) {
        finish(leads);
        continue;
      }
      if (!words.empty() && !belong_together(page, page.words[words.back()], word, words.size() == 1)) {
        finish(false);
      }
      words.push_back(order[i]);
    }
    finish(false);
  }
  return pieces;
}

}  // namespace

Phrase phrase_of(const LevelPage &page, std::vector<int> words) {
  Phrase phrase{.words = std::move(words), .is_bold = true};
  for (const int index : phrase.words) {
    const Word &word = page.words[index];
    phrase.text.append(phrase.text.empty() ? "" : " ").append(word.text());
    phrase.x.include(word.ink.x);
    phrase.y += word.y / static_cast<double>(phrase.words.size());
    phrase.em = std::max(phrase.em, word.em);
    phrase.is_bold = phrase.is_bold && word.is_bold;
  }
  constexpr size_t kLongestNumber = 40;  // bytes
  constexpr int kMostLetters = 2;
  phrase.is_number = phrase.text.size() < kLongestNumber && count_letters(phrase.text) <= kMostLetters &&
                     is_number(phrase.text);
  return phrase;
}

std::vector<Phrase> find_phrases(const LevelPage &page) {
  std::vector<Phrase> pieces = split_lines(page);
  sort_and_link(pieces);
  Groups groups(pieces.size());
  bool has_joined = false;
  for (size_t i = 0; i < pieces.size(); ++i) {
    const Phrase &piece = pieces[i];
    if (piece.right >= 0 && !piece.has_leader &&
        belong_together(page, page.words[piece.words.back()], page.words[pieces[piece.right].words.front()],
                        piece.words.size() == 1)) {
      groups.join(i, piece.right);
      has_joined = true;
    }
  }
  if (!has_joined) {
    return pieces;
  }
  std::vector<Phrase> phrases;
  for (std::vector<Phrase> &group : groups.gather(pieces)) {
    std::sort(group.begin(), group.end(),
              [](const Phrase &a, const Phrase &b) { return a.x.from < b.x.from; });
    std::vector<int> words;
    for (const Phrase &piece : group) {
      words.insert(words.end(), piece.words.begin(), piece.words.end());
    }
    phrases.push_back(phrase_of(page, std::move(words)));
    phrases.back().has_leader = group.back().has_leader;
  }
  sort_and_link(phrases);
  return phrases;
}

std::pair<int, int> phrases_at(const std::vector<Phrase> &phrases, const Span &heights) {
  const auto first = std::partition_point(phrases.begin(), phrases.end(),
                                          [&](const Phrase &phrase) { return phrase.y < heights.from; });
  const auto end = std::partition_point(first, phrases.end(),
                                        [&](const Phrase &phrase) { return phrase.y <= heights.to; });
  return {static_cast<int>(first - phrases.begin()), static_cast<int>(end - phrases.begin())};
}

std::vector<PhraseLine> lines_in(const std::vector<Phrase> &phrases, const Area &area) {
  std::vector<PhraseLine> lines;
  for (auto [i, end] = phrases_at(phrases, area.y); i < end; ++i) {
    const Phrase &phrase = phrases[i];
    if (!area.x.holds(phrase.x.middle())) {
      continue;
    }
    if (lines.empty() ||
        phrase.y - lines.back().front().y > kSameLine * std::max(phrase.em, lines.back().front().em)) {
      lines.emplace_back();
    }
    lines.back().push_back(phrase);
  }
  for (PhraseLine &line : lines) {
    std::sort(line.begin(), line.end(), [](const Phrase &a, const Phrase &b) { return a.x.from < b.x.from; });
  }
  return lines;
}

}  // namespace gpuimg::structure
