// Two readings of a line are cut wherever both have a gap between words. Each stretch goes to the reading
// whose path through it is cheaper, and a change of language has a price of its own. So a word that two
// alphabets spell alike, such as "cop", follows its neighbours.
#include "ocr/recognition/word_choice.hpp"

#include <cmath>

#include "ocr/proofreading/legibility.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

constexpr double kSureInAnyLanguage = 85;  // confidence
constexpr double kSamePlace = 1;           // x-heights between two partings
// In nats.
constexpr double kChangeOfLanguage = 0.8;
constexpr double kMissingCharacter = 0.7;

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
    if (std::abs(starts[0] - starts[1]) <= kSamePlace * lines[0]->place.x_height) {
      stretches.back().end = next;
      stretches.push_back({next});
      pass(0);
      pass(1);
    } else {
      pass(starts[0] < starts[1] ? 0 : 1);
    }
  }
  stretches.back().end = {count(0), count(1)};
  return stretches;
}

// A network may be sure that letters of another script are nothing at all, so the shorter reading pays for
// what it lacks.
std::array<double, 2> costs_of(const Stretch &stretch, const Pair &lines) {
  std::array<double, 2> costs{};
  std::array<double, 2> lengths{};
  for (size_t side = 0; side < 2; ++side) {
    for (size_t i = stretch.first.at(side); i < stretch.end.at(side); ++i) {
      const Word &word = lines.at(side)->reading.words[i];
      costs.at(side) += word.cost;
      lengths.at(side) += static_cast<double>(length_of(word.text)) * word.confidence / 100;
    }
  }
  costs.at(lengths[0] < lengths[1] ? 0 : 1) += kMissingCharacter * std::abs(lengths[0] - lengths[1]);
  return costs;
}

// For each stretch, the side on the cheapest way through all. The line starts and ends in its own language.
std::vector<size_t> choose_sides(const std::vector<Stretch> &stretches, const Pair &lines) {
  std::array<double, 2> totals{0, kChangeOfLanguage};
  std::vector<std::array<size_t, 2>> came_from;
  for (const Stretch &stretch : stretches) {
    const std::array<double, 2> costs = costs_of(stretch, lines);
    const std::array<double, 2> changed{totals[1] + kChangeOfLanguage, totals[0] + kChangeOfLanguage};
    came_from.push_back({changed[0] < totals[0] ? 1U : 0U, changed[1] < totals[1] ? 0U : 1U});
    totals = {std::min(totals[0], changed[0]) + costs[0], std::min(totals[1], changed[1]) + costs[1]};
  }
  std::vector<size_t> sides(stretches.size());
  size_t side = totals[1] + kChangeOfLanguage < totals[0] ? 1 : 0;
  for (size_t i = sides.size(); i-- > 0;) {
    sides[i] = side;
    side = came_from[i].at(side);
  }
  return sides;
}

}  // namespace

// A network that lacks a letter is often sure of a similar one, so a word that it does not know is in doubt.
bool is_doubtful(const ReadLine &line) {
  const std::vector<Word> &words = line.reading.words;
  return words.empty() || std::any_of(words.begin(), words.end(), [](const Word &word) {
           return word.confidence < kSureInAnyLanguage || (!word.is_known && letters_in(word.text) > 0);
         });
}

void take_better_words(const ReadLine &other, ReadLine &line) {
  if (other.reading.words.empty()) {
    return;
  }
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

}  // namespace gpuimg
