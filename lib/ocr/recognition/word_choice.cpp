// Two readings of a line are cut wherever both have a gap between words. Each stretch goes to the reading
// whose path through it is cheaper, and a change of language has a price of its own. So a word that two
// alphabets spell alike, such as "cop", follows its neighbours.
#include "ocr/recognition/word_choice.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/utf8.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/recognition/lone_letters.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

// Confidences.
constexpr double kSureInAnyLanguage = 85;
constexpr double kGuessInAColumn = 40;

constexpr double kSamePlace = 1;  // x-heights between two partings
// In nats.
constexpr double kChangeOfLanguage = 0.8;
constexpr double kChangeForALetter = 0.1;
constexpr double kMissingCharacter = 0.7;
constexpr double kDigitForLetter = 1.5;
constexpr double kChineseOverLatin = 6;  // their costs, where both are guesses
constexpr double kCapitalForSmallLetter = 2;

// Words [first, end) of each reading.
struct Stretch {
  std::array<size_t, 2> first{};
  std::array<size_t, 2> end{};
};

using Pair = std::array<const ReadLine *, 2>;

std::vector<Stretch> common_stretches(const Pair &lines) {
  const auto count = [&](size_t side) { return lines.at(side)->reading.words.size(); };
  const auto start_of = [&](size_t side, size_t word) {
    return word < count(side) ? parting(*lines.at(side), word) : HUGE_VAL;
  };
  std::vector<Stretch> stretches(1);
  std::array<size_t, 2> next{1, 1};
  std::array<double, 2> starts{start_of(0, 1), start_of(1, 1)};
  const auto pass = [&](size_t side) { starts.at(side) = start_of(side, ++next.at(side)); };
  while (next[0] < count(0) && next[1] < count(1)) {
    // A mark between two words, such as the Chinese comma, has a parting on either side.
    const size_t earlier = starts[0] < starts[1] ? 0 : 1;
    const double distance = std::abs(starts[0] - starts[1]);
    if (distance <= kSamePlace * lines[0]->place.x_height &&
        distance <= std::abs(start_of(earlier, next.at(earlier) + 1) - starts.at(1 - earlier))) {
      stretches.back().end = next;
      stretches.push_back({next});
      pass(0);
      pass(1);
    } else {
      pass(earlier);
    }
  }
  stretches.back().end = {count(0), count(1)};
  return stretches;
}

// The tuned network also reads Latin well, so it does not take that for Chinese. But a blurred character,
// being one of thousands, costs it more than the letters that another language makes of it.
bool is_surely_chinese(const Word &word, const ReadLine &other) {
  return word.language->is_tuned_chinese() &&
         other.reading.words.front().language->writing().letters != Writing::Letters::square &&
         length_of(word.text) > std::ssize(decode_utf8(word.text));
}

// What one reading has in a stretch.
struct Tally {
  double cost = 0;
  double sure_length = 0;
  int64_t digits = 0;
  int64_t letters = 0;
  std::string_view script;
  utf8proc_category_t initial = UTF8PROC_CATEGORY_CN;
};

// `rival` is the other reading, if these are the line's own words.
Tally tally_of(std::span<const Word> words, const ReadLine *rival) {
  Tally tally{
      .script = words[0].language->script(),
      .initial = utf8proc_category(static_cast<utf8proc_int32_t>(FirstCharacter(words[0].text).code))};
  for (const Word &word : words) {
    const int64_t digits = std::count_if(word.text.begin(), word.text.end(), is_digit);
    tally.cost +=
        rival != nullptr && is_surely_chinese(word, *rival) ? word.cost / kChineseOverLatin : word.cost;
    tally.sure_length += static_cast<double>(length_of(word.text)) * word.confidence / 100;
    tally.digits += digits;
    tally.letters += letters_in(word.text) - digits;
  }
  return tally;
}

// A network may be sure that letters of another script are nothing at all, or digits, or capitals: the
// Russian "на" is "Ha". The network that knows them seldom makes the opposite mistake.
double cost_of(const Tally &own, const Tally &other) {
  double cost = own.cost + kMissingCharacter * std::max(other.sure_length - own.sure_length, 0.0);
  if (own.script == other.script) {
    return cost;
  }
  if (own.letters == 0 && other.digits == 0 && other.script == "Latin") {
    cost += kDigitForLetter * static_cast<double>(std::min(own.digits, other.letters));
  }
  const bool is_capital = own.initial == UTF8PROC_CATEGORY_LU && other.initial == UTF8PROC_CATEGORY_LL;
  return cost + (is_capital && own.letters == other.letters ? kCapitalForSmallLetter : 0);
}

std::span<const Word> words_in(const Stretch &stretch, const Pair &lines, size_t side) {
  const size_t first = stretch.first.at(side);
  return std::span(lines.at(side)->reading.words).subspan(first, stretch.end.at(side) - first);
}

std::array<double, 2> costs_of(const Stretch &stretch, const Pair &lines) {
  const std::array tallies{tally_of(words_in(stretch, lines, 0), lines[1]),
                           tally_of(words_in(stretch, lines, 1), nullptr)};
  return {cost_of(tallies[0], tallies[1]), cost_of(tallies[1], tallies[0])};
}

// The costs of the two readings of a stretch, if it is one letter that their alphabets do not share.
std::optional<std::array<double, 2>> costs_of_lone_letter(const Stretch &stretch, const Pair &lines) {
  const std::array words{words_in(stretch, lines, 0), words_in(stretch, lines, 1)};
  if (words[0].size() != 1 || words[1].size() != 1 || !is_lone_foreign_letter(words[0][0], words[1][0])) {
    return std::nullopt;
  }
  const auto cost = [&](size_t side) { return cost_of_lone_word(*lines.at(side), stretch.first.at(side)); };
  return std::array{cost(0), cost(1)};
}

// For each stretch, the side on the cheapest way through all. The line starts and ends in its own language.
// A lone letter is often a symbol, or quoted. It neither follows its neighbours nor takes them along.
std::vector<size_t> choose_sides(const std::vector<Stretch> &stretches, const Pair &lines) {
  std::array<double, 2> totals{0, kChangeOfLanguage};
  std::vector<std::array<size_t, 2>> came_from;
  std::vector<std::optional<std::array<double, 2>>> lone_letters;
  for (const Stretch &stretch : stretches) {
    lone_letters.push_back(costs_of_lone_letter(stretch, lines));
    const std::array<double, 2> costs = lone_letters.back() ? std::array{0.0, 0.0} : costs_of(stretch, lines);
    const std::array<double, 2> changed{totals[1] + kChangeOfLanguage, totals[0] + kChangeOfLanguage};
    came_from.push_back({changed[0] < totals[0] ? 1U : 0U, changed[1] < totals[1] ? 0U : 1U});
    totals = {std::min(totals[0], changed[0]) + costs[0], std::min(totals[1], changed[1]) + costs[1]};
  }
  std::vector<size_t> sides(stretches.size());
  size_t side = totals[1] + kChangeOfLanguage < totals[0] ? 1 : 0;
  for (size_t i = sides.size(); i-- > 0;) {
    const auto &lone = lone_letters[i];
    sides[i] = lone && lone->at(1 - side) + kChangeForALetter < lone->at(side) ? 1 - side : side;
    side = came_from[i].at(side);
  }
  return sides;
}

bool has_square_letters(const ReadLine &line) {
  return !line.reading.words.empty() &&
         line.reading.words.front().language->writing().letters == Writing::Letters::square;
}

// Korean sets its endings right after a foreign word, as in "CPU는", and Japanese and Chinese their
// punctuation before or after it. This finds where they meet.
std::vector<double> changes_of_script(const ReadLine &line) {
  constexpr double kStepsIntoSyllable = 4.5;  // where it shows
  constexpr double kStepsIntoMark = 1;
  const auto is_syllable = [](char32_t code) { return code >= U'가' && code <= U'힣'; };
  const auto is_native = [&](char32_t code) { return is_syllable(code) || (code >= U'、' && code <= U'】'); };
  std::vector<double> places;
  for (const Word &word : line.reading.words) {
    const std::string_view text = word.text;
    FirstCharacter last(text);
    for (size_t at = last.bytes; at < text.size(); at += last.bytes) {
      const FirstCharacter next(text.substr(at));
      if (is_native(last.code) != is_native(next.code) &&
          (is_syllable(last.code) || is_syllable(next.code) || std::min(last.code, next.code) <= INT8_MAX)) {
        const double way_in = is_syllable(next.code) ? kStepsIntoSyllable : kStepsIntoMark;
        const double start = is_native(next.code) ? word.steps[at] - way_in : 0;
        places.push_back(x_of_step(line.strip, std::max(word.steps[at - 1] + 1.0, start)));
      }
      last = next;
    }
  }
  return places;
}

// Takes the bytes from `at` on off a word.
Word cut_off(Word &word, size_t at) {
  constexpr double kLostANat = 20;  // confidence
  Word rest = word;
  const float cost = word.costs[at - 1];
  rest.text.erase(0, at);
  rest.steps.erase(rest.steps.begin(), rest.steps.begin() + static_cast<int64_t>(at));
  rest.costs.erase(rest.costs.begin(), rest.costs.begin() + static_cast<int64_t>(at));
  std::for_each(rest.costs.begin(), rest.costs.end(), [cost](float &each) { each -= cost; });
  rest.cost -= cost;
  rest.follows_space = false;
  word.text.resize(at);
  word.steps.resize(at);
  word.costs.resize(at);
  word.cost = cost;
  for (Word *part : {&word, &rest}) {
    part->confidence = std::max(part->confidence, 100 - kLostANat * part->cost);
  }
  return rest;
}

ReadLine with_words_cut(ReadLine line, const std::vector<double> &places) {
  std::vector<Word> &words = line.reading.words;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::vector<int32_t> &steps = words[i].steps;
    const auto x_of = [&](int32_t step) { return x_of_step(line.strip, step); };
    const auto place = std::upper_bound(places.begin(), places.end(), x_of(steps.front()));
    if (place != places.end() && *place < x_of(steps.back()) && words[i].costs.size() == steps.size()) {
      const size_t at =
          std::count_if(steps.begin(), steps.end(), [&](int32_t step) { return x_of(step) < *place; });
      Word rest = cut_off(words[i], at);
      words.insert(words.begin() + static_cast<int64_t>(i) + 1, std::move(rest));
    }
  }
  return line;
}

void join_cut_words(std::vector<Word> &words) {
  for (size_t i = words.size(); i-- > 1;) {
    if (!words[i].follows_space && words[i].language == words[i - 1].language) {
      words[i - 1].append(words[i]);
      words[i - 1].cost += words[i].cost;
      words.erase(words.begin() + static_cast<int64_t>(i));
    }
  }
}

void choose_words(const ReadLine &other, ReadLine &line) {
  const Pair lines{&line, &other};
  const std::vector<Stretch> stretches = common_stretches(lines);
  const std::vector<size_t> sides =
      line.reading.words.empty() ? std::vector<size_t>{1} : choose_sides(stretches, lines);
  std::vector<Word> words;
  for (size_t i = 0; i < stretches.size(); ++i) {
    const Stretch &stretch = stretches[i];
    const size_t side = sides[i];
    const size_t first = words.size();
    for (size_t at = stretch.first.at(side); at < stretch.end.at(side); ++at) {
      words.push_back(lines.at(side)->reading.words[at]);
      move_steps(words.back().steps, lines.at(side)->strip, line.strip);
    }
    if (i > 0 && side != sides[i - 1]) {
      words[first].follows_space = line.reading.words[stretch.first[0]].follows_space &&
                                   other.reading.words[stretch.first[1]].follows_space;
    }
  }
  if (std::find(sides.begin(), sides.end(), 1) != sides.end()) {
    line.reading = {std::move(words), std::max(line.reading.sureness, other.reading.sureness)};
  }
}

// A network that lacks a letter is often sure of a similar one, so a word that it does not know is in doubt.
// Korean has no such letters, and too many endings for its dictionary, but takes Latin letters for digits.
// In a column, Latin lies on its side and gives only guesses.
bool is_doubtful_word(const Word &word) {
  if (word.language->writing().is_vertical) {
    return word.confidence < kGuessInAColumn;
  }
  return word.confidence < kSureInAnyLanguage ||
         (word.language->script() == "Hangul" ? std::any_of(word.text.begin(), word.text.end(), is_digit)
                                              : !word.is_known && letters_in(word.text) > 0);
}

}  // namespace

bool is_doubtful(const ReadLine &line) {
  const std::vector<Word> &words = line.reading.words;
  return words.empty() || std::any_of(words.begin(), words.end(), is_doubtful_word) ||
         !unread_ink(line).empty();
}

void take_better_words(const ReadLine &other, ReadLine &line) {
  if (other.reading.words.empty()) {
    return;
  }
  const std::vector<double> places = has_square_letters(line) == has_square_letters(other)
                                         ? std::vector<double>()
                                         : changes_of_script(has_square_letters(line) ? line : other);
  line = with_stand_ins(with_words_cut(std::move(line), places));
  choose_words(with_stand_ins(with_words_cut(other, places)), line);
  std::erase_if(line.reading.words, is_stand_in);
  if (!places.empty()) {
    join_cut_words(line.reading.words);
  }
}

}  // namespace gpuimg
