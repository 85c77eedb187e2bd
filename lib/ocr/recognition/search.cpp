#include "ocr/recognition/search.hpp"

#include <functional>
#include <utility>

#include "core/utf8.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/recognition/offers.hpp"

namespace gpuimg {
namespace {

// Tesseract's costs, in nats.
constexpr float kUnknownWordFactor = 2.25F;
constexpr float kLeastProbability = 0.028F;  // of a step on a known word
constexpr double kConfidenceLostANat = 35;

constexpr float kDroppedCharacterCost = 5;
constexpr size_t kBeamWidth = 12;
// A path that costs this much more than the best of its kind, known or not, hardly ever catches up.
constexpr float kBeamMargin = 4;
constexpr int32_t kNone = Alphabet::kNone;

// A run of one label may borrow the blank's probability at either end, but not where it is one step long.
enum class Duty : uint8_t { none, repeat, change };

// All that the rest of a path depends on.
struct State {
  Lexicon::Place place;
  int32_t prefix = Alphabet::kRoot;
  int32_t label = 0;
  Duty duty = Duty::none;
  bool is_known = false;     // so far, the word is in the lexicon
  bool wants_break = false;  // a known word has just ended, without a space, on a character that takes spaces

  // The first three nearly always tell, and without a branch.
  bool operator==(const State &other) const {
    return ((label ^ other.label) | (prefix ^ other.prefix) | (place.node ^ other.place.node)) == 0 &&
           duty == other.duty && is_known == other.is_known && wants_break == other.wants_break &&
           place == other.place;
  }
};

struct Path {
  State state;
  float cost = 0;
  float worst = 0;  // step since the last character
  int32_t last = kNone;

  void pay(float step_cost, bool known) {
    const float paid = known ? step_cost : step_cost * kUnknownWordFactor;
    cost += paid;
    worst = std::max(worst, paid);
  }

  // Whatever comes next, such a path can go on.
  [[nodiscard]] bool is_safe() const { return !state.is_known && state.duty != Duty::repeat; }
};

// A character on some path.
struct Link {
  int32_t previous = kNone;
  int32_t character = 0;
  int32_t step = 0;
  float worst_before = 0;  // step since the previous character, that one's own included
  bool starts_word = false;
  bool is_known = false;  // its word, so far
  float cost_before = 0;  // of the whole path
};

class Search {
 public:
  Search(const Language &language, bool keeps_to_lists)
      : language_(language),
        alphabet_(language.alphabet()),
        lexicon_(language.lexicon()),
        blank_(language.network()->blank),
        keeps_to_lists_(keeps_to_lists) {
    paths_ = {{.state = {.label = blank_}}, {.state = {.label = blank_, .is_known = true}}};
  }

  LineReading run(std::span<const Step> steps) {
    double sureness = 0;
    int64_t inked = 0;
    links_.reserve(steps.size());
    for (const Step &step : steps) {
      Offers offers(step, blank_);
      if (offers.labels[0].probability > offers.blank.probability) {
        sureness += offers.labels[0].probability;
        ++inked;
      }
      take_step(offers);
      ++time_;
    }
    return {words_of(best_path()), inked > 0 ? sureness / static_cast<double>(inked) : 0};
  }

 private:
  void take_step(Offers &offers) {
    next_.clear();
    least_ = {HUGE_VALF, HUGE_VALF};
    extend_all(offers, kLeastProbability * (keeps_to_lists_ ? offers.drop_masked(alphabet_) : 1));
    if (std::none_of(next_.begin(), next_.end(), std::mem_fn(&Path::is_safe))) {
      // Nothing likely fits, so a character that was begun may have to be given up.
      for (size_t i = 0, count = paths_.size(); i < count; ++i) {
        if (Path path = paths_[i]; std::exchange(path.state.prefix, Alphabet::kRoot) != Alphabet::kRoot) {
          path.cost += kDroppedCharacterCost;
          paths_.push_back(path);
        }
      }
      extend_all(offers, 0);
    }
    prune();
    paths_.swap(next_);
  }

  void extend_all(Offers &offers, float least) {
    const size_t count = offers.price(least);
    // Borrowing from an unlikely blank gains next to nothing.
    const bool has_blank = offers.blank.probability >= least;
    for (const Path &path : paths_) {
      if (has_blank && path.state.duty != Duty::repeat) {
        go_on(path, blank_, Duty::none, offers.blank.cost);
      }
      for (const Offer &offer : std::span(offers.labels).first(count)) {
        if (offer.label == path.state.label) {
          repeat(path, offer, has_blank);
        } else if (path.state.duty != Duty::repeat) {
          enter(path, offer.label, Duty::none, offer.cost);
          if (has_blank) {
            enter(path, offer.label, Duty::repeat, offer.cost_with_blank);
          }
        }
      }
    }
  }

  void go_on(Path path, int32_t label, Duty duty, float cost) {
    path.state.label = label;
    path.state.duty = duty;
    path.pay(cost, path.state.is_known);
    keep(path);
  }

  void repeat(const Path &path, const Offer &offer, bool has_blank) {
    if (path.state.duty != Duty::change) {
      go_on(path, offer.label, Duty::none, offer.cost);
    }
    if (path.state.duty == Duty::none && has_blank) {
      go_on(path, offer.label, Duty::change, offer.cost_with_blank);
    }
  }

  void enter(const Path &from, int32_t label, Duty duty, float cost) {
    const float total = from.cost + (from.state.is_known ? cost : cost * kUnknownWordFactor);
    if (is_crowded() && total > std::max(least_[0], least_[1]) + kBeamMargin) {
      return;
    }
    const int32_t longer = alphabet_.extend(from.state.prefix, label);
    if (longer == kNone) {
      return;
    }
    Path path = from;
    path.state.prefix = longer;
    const Alphabet::Prefix &prefix = alphabet_.prefix(path.state.prefix);
    if (prefix.can_go_on) {
      go_on(path, label, duty, cost);
    }
    if (prefix.character == kNone || (keeps_to_lists_ && prefix.character != Alphabet::kSpace &&
                                      !alphabet_.allows(alphabet_.text(prefix.character)))) {
      return;
    }
    const State before = std::exchange(path.state, {.label = label, .duty = duty});
    const bool starts_word =
        before.is_known ? before.place == Lexicon::Place() : is_unspaced_break(path, prefix.character);
    links_.push_back({path.last, prefix.character, time_, std::exchange(path.worst, 0.0F), starts_word,
                      before.is_known, path.cost});
    path.last = static_cast<int32_t>(links_.size() - 1);
    if (before.is_known) {
      add_to_known_word(path, before, prefix.character, cost);
    } else {
      add_to_unknown_word(path, prefix.character, cost);
    }
  }

  // Outside the lexicon, each character of an unspaced script is a word.
  [[nodiscard]] bool is_unspaced_break(const Path &path, int32_t character) const {
    return alphabet_.has_unspaced() &&
           (alphabet_.is_unspaced(character) ||
            (path.last != kNone && alphabet_.is_unspaced(links_[path.last].character)));
  }

  void add_to_unknown_word(const Path &path, int32_t character, float cost) {
    Path unknown = path;
    unknown.pay(cost, false);
    keep(unknown);
    if (character == Alphabet::kSpace || alphabet_.is_unspaced(character)) {
      Path known = path;
      known.state.is_known = true;
      known.pay(cost, character == Alphabet::kSpace);
      keep(known);
    }
  }

  void add_to_known_word(Path path, const State &before, int32_t character, float cost) {
    path.pay(cost, true);
    const auto end_word = [&](bool wants_break) {
      Path after = path;
      keep(after);
      after.state.is_known = true;
      after.state.wants_break = wants_break;
      keep(after);
    };
    if (character == Alphabet::kSpace) {
      if (can_end(before)) {
        end_word(false);
      }
      return;
    }
    if (before.wants_break && !alphabet_.is_unspaced(character)) {
      return;
    }
    const Lexicon::Places places = lexicon_.follow(before.place, character);
    for (const Lexicon::Place &place : places.found()) {
      Path known = path;
      known.state.is_known = true;
      known.state.place = place;
      keep(known);
      if (alphabet_.has_unspaced() && place.can_end()) {
        end_word(!alphabet_.is_unspaced(character));
      }
    }
  }

  static bool can_end(const State &state) {
    return !state.is_known || state.place.can_end() || state.place == Lexicon::Place();
  }

  [[nodiscard]] bool is_crowded() const { return next_.size() > kBeamWidth / 2; }

  [[nodiscard]] bool is_hopeless(const Path &path) const {
    return path.cost > least_[path.state.is_known ? 1 : 0] + kBeamMargin;
  }

  void keep(const Path &path) {
    if (is_crowded() && is_hopeless(path)) {
      return;
    }
    if (float &least = least_[path.state.is_known ? 1 : 0]; path.state.duty != Duty::repeat) {
      least = std::min(least, path.cost);
    }
    for (Path &rival : next_) {
      if (rival.state == path.state) {
        if (path.cost < rival.cost) {
          rival = path;
        }
        return;
      }
    }
    next_.push_back(path);
  }

  void prune() {
    if (is_crowded()) {
      std::erase_if(next_, [&](const Path &path) { return is_hopeless(path); });
    }
    if (next_.size() <= kBeamWidth) {
      return;
    }
    // By insertion: there are few, nearly in order.
    for (auto path = next_.begin() + 1; path != next_.end(); ++path) {
      const Path moved = *path;
      auto place = path;
      for (; place != next_.begin() && moved.cost < place[-1].cost; --place) {
        *place = place[-1];
      }
      *place = moved;
    }
    const auto safe = std::find_if(next_.begin(), next_.end(), std::mem_fn(&Path::is_safe));
    if (safe - next_.begin() >= int64_t{kBeamWidth}) {
      next_[kBeamWidth - 1] = *safe;
    }
    next_.resize(kBeamWidth);
  }

  [[nodiscard]] const Path &best_path() const {
    const auto rank = [](const Path &path) {
      const bool is_whole = can_end(path.state) && path.state.duty != Duty::repeat;
      return std::pair(!is_whole,
                       path.cost + (path.state.prefix == Alphabet::kRoot ? 0 : kDroppedCharacterCost));
    };
    return *std::min_element(paths_.begin(), paths_.end(),
                             [&](const Path &a, const Path &b) { return rank(a) < rank(b); });
  }

  // Thai has letters, not syllables, so what the lexicon lacks stays together.
  [[nodiscard]] bool starts_word(const Link &link, const Word &before) const {
    return link.starts_word && !alphabet_.is_dependent(link.character) &&
           (!language_.writing().has_signs() || (before.is_known && length_of(before.text) > 1));
  }

  // A word is as sure as its worst step, those of the space after it included. Without a dictionary no word
  // is known, and none is the less sure for it.
  [[nodiscard]] std::vector<Word> words_of(const Path &path) const {
    std::vector<Link> links;
    for (int32_t at = path.last; at != kNone; at = links_[at].previous) {
      links.push_back(links_[at]);
    }
    std::reverse(links.begin(), links.end());
    links.push_back({.step = time_, .worst_before = path.worst, .cost_before = path.cost});
    const double lost_a_nat = kConfidenceLostANat / (lexicon_.has_words() ? 1 : kUnknownWordFactor);
    std::vector<Word> words;
    bool follows_space = false;
    for (size_t i = 0; i + 1 < links.size(); ++i) {
      const Link &link = links[i];
      const Link &next = links[i + 1];
      if (link.character != Alphabet::kSpace) {
        if (words.empty() || follows_space || starts_word(link, words.back())) {
          words.push_back({.confidence = 100, .follows_space = follows_space, .language = &language_});
        }
        words.back().text += alphabet_.text(link.character);
        words.back().steps.resize(words.back().text.size(), link.step);
        words.back().is_known = link.is_known || !lexicon_.has_words();
      }
      follows_space = link.character == Alphabet::kSpace;
      if (!words.empty()) {
        Word &word = words.back();
        word.confidence = std::min(word.confidence, std::max(100 - lost_a_nat * next.worst_before, 0.0));
        word.cost +=
            next.cost_before - link.cost_before - kStepCost * static_cast<float>(next.step - link.step);
        word.costs.resize(word.text.size(), word.cost);
      }
    }
    return words;
  }

  const Language &language_;
  const Alphabet &alphabet_;
  const Lexicon &lexicon_;
  int32_t blank_;
  bool keeps_to_lists_;
  int32_t time_ = 0;
  std::vector<Path> paths_;
  std::vector<Path> next_;
  std::array<float, 2> least_{};  // the least cost among them: of a safe path, and of a known one
  std::vector<Link> links_;
};

// `steps` are the word's own, from `first_step` of the line on.
void read_within_lists(std::span<const Step> steps, int32_t first_step, Word &word) {
  const LineReading again = Search(*word.language, true).run(steps);
  if (again.words.empty()) {
    return;
  }
  Word listed = again.words.front();
  std::for_each(again.words.begin() + 1, again.words.end(), [&](const Word &next) { listed.append(next); });
  // A few lookalikes among the letters of a word, such as the l and o of "close", are no number.
  if (listed.text.find_first_of(word.text) == std::string::npos &&
      2 * length_of(listed.text) < length_of(word.text)) {
    return;
  }
  word.text = listed.text;
  word.costs.clear();
  word.steps = listed.steps;
  for (int32_t &step : word.steps) {
    step += first_step;
  }
  word.listed_confidence = listed.confidence;
}

LineReading search_forwards(const Language &language, std::span<const Step> steps) {
  LineReading reading = Search(language, false).run(steps);
  std::vector<Word> &words = reading.words;
  int32_t first = 0;
  for (size_t i = 0; i < words.size() && language.alphabet().has_lists(); ++i) {
    // A character shows at its last label, which the next word's first may follow at once.
    const int32_t end = i + 1 == words.size() ? static_cast<int32_t>(steps.size())
                        : words[i + 1].follows_space
                            ? (words[i].last_step() + words[i + 1].first_step() + 1) / 2
                            : words[i].last_step() + 1;
    if (!language.alphabet().allows(words[i].text)) {
      read_within_lists(steps.subspan(first, end - first), first, words[i]);
    }
    first = end;
  }
  return reading;
}

// From the order of a backward search to that on the page.
void turn_round(std::vector<Word> &words, int32_t last_step) {
  std::reverse(words.begin(), words.end());
  bool has_space = false;
  for (Word &word : words) {
    std::swap(has_space, word.follows_space);
    word.costs.clear();
    const std::u32string codes = decode_utf8(word.text);
    word.text = encode_utf8(std::u32string(codes.rbegin(), codes.rend()));
    std::reverse(word.steps.begin(), word.steps.end());
    for (int32_t &step : word.steps) {
      step = last_step - step;
    }
    word.steps.resize(word.text.size(), word.steps.back());  // a byte that is no UTF-8 has grown
  }
}

}  // namespace

LineReading search_line(const Language &language, std::span<const Step> steps) {
  if (!language.lexicon().runs_backwards()) {
    return search_forwards(language, steps);
  }
  LineReading reading = search_forwards(language, std::vector<Step>(steps.rbegin(), steps.rend()));
  turn_round(reading.words, static_cast<int32_t>(steps.size()) - 1);
  return reading;
}

}  // namespace gpuimg
