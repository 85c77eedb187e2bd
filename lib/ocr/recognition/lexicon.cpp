#include "ocr/recognition/lexicon.hpp"

#include <algorithm>
#include <utility>

namespace gpuimg {
namespace {

using Edge = traineddata::Dictionary::Edge;

constexpr int32_t kPattern = 0;   // the letter for "a word or number" among the marks, and for "a digit"
constexpr int32_t kNowhere = -1;  // the node after a word that nothing can follow

int32_t node_after(const Edge &edge) {
  return edge.next == 0 ? kNowhere : static_cast<int32_t>(edge.next);
}

}  // namespace

Lexicon::Graph::Graph(const traineddata::Dictionary &dictionary, size_t letters)
    : dictionary_(dictionary), root_(letters) {
  bool ended = dictionary.empty();
  for (int64_t index = 0; !ended; ++index) {
    const Edge edge = dictionary.edge(index);
    root_[edge.letter] = root_[edge.letter].value_or(Arrival{node_after(edge), edge.ends_word});
    ended = edge.ends_node;
  }
}

std::optional<Lexicon::Graph::Arrival> Lexicon::Graph::follow(int32_t node, int32_t letter) const {
  if (node == 0) {
    return root_[letter];
  }
  bool ended = node == kNowhere;
  for (int64_t index = node; !ended; ++index) {
    const Edge edge = dictionary_.edge(index);
    if (edge.letter == letter) {
      return Arrival{node_after(edge), edge.ends_word};
    }
    ended = edge.ends_node;
  }
  return std::nullopt;
}

Lexicon::Lexicon(const traineddata::LanguageFile &file, const Sources &sources, bool is_right_to_left)
    : characters_(file.characters),
      runs_backwards_(is_right_to_left && !is_stored_reversed(file)),
      marks_(sources.uses_punctuation ? file.punctuation : traineddata::Dictionary(), characters_.size()),
      words_(sources.uses_words ? file.words : traineddata::Dictionary(), characters_.size()),
      numbers_(sources.uses_numbers ? file.numbers : traineddata::Dictionary(), characters_.size()),
      user_words_(characters_, sources.user_words, sources.user_patterns,
                  is_right_to_left && !runs_backwards_),
      has_words_(sources.uses_words && !file.words.empty()),
      marks_hold_words_(marks_.follow(0, kPattern).has_value()) {}

// Then an exclamation mark comes before its word.
bool Lexicon::is_stored_reversed(const traineddata::LanguageFile &file) {
  const auto mark =
      std::find_if(file.characters.begin(), file.characters.end(),
                   [](const traineddata::Character &character) { return character.text == "!"; });
  if (mark == file.characters.end()) {
    return false;
  }
  const Graph marks(file.punctuation, file.characters.size());
  const auto first = marks.follow(0, static_cast<int32_t>(mark - file.characters.begin()));
  const auto word = first ? marks.follow(first->node, kPattern) : std::nullopt;
  return word && word->can_end;
}

void Lexicon::add_body(Place place, Part part, int32_t character, Places &places) const {
  if (part == Part::user_word) {
    user_words_.follow(place.node, character, [&](int32_t node) {
      places.add({node, place.marks_node, part, user_words_.can_end(node), place.marks_can_end});
    });
    return;
  }
  const auto arrival =
      part == Part::word
          ? words_.follow(place.node, character)
          : numbers_.follow(place.node, characters_[character].is_digit ? kPattern : character);
  if (arrival) {
    places.add({arrival->node, place.marks_node, part, arrival->can_end, place.marks_can_end});
  }
}

Lexicon::Places Lexicon::follow(const Place &place, int32_t character) const {
  Places places;
  if (place.part == Part::leading_marks) {
    const bool is_bare = place.marks_node == 0 && !marks_hold_words_;
    if (const auto slot =
            is_bare ? Graph::Arrival{kNowhere, true} : marks_.follow(place.marks_node, kPattern)) {
      const Place start{.marks_node = slot->node, .marks_can_end = slot->can_end};
      add_body(start, Part::word, character, places);
      add_body(start, Part::number, character, places);
      if (!user_words_.empty()) {
        add_body(start, Part::user_word, character, places);
      }
    }
  } else if (place.part != Part::trailing_marks) {
    add_body(place, place.part, character, places);
  }
  if (place.part == Part::leading_marks || place.body_can_end) {
    if (const auto mark = marks_.follow(place.marks_node, character)) {
      const Part part = place.part == Part::leading_marks ? Part::leading_marks : Part::trailing_marks;
      places.add({0, mark->node, part, place.body_can_end, mark->can_end});
    }
  }
  return places;
}

bool Lexicon::knows(std::string_view word) const {
  Places places;
  places.add({});
  for (const char &letter : word) {
    const auto found =
        std::ranges::find(characters_, std::string_view(&letter, 1), &traineddata::Character::text);
    if (found == characters_.end()) {
      return false;
    }
    const Places before = std::exchange(places, {});
    for (const Place &place : before.found()) {
      const Places after = follow(place, static_cast<int32_t>(found - characters_.begin()));
      std::ranges::for_each(after.found(), [&](const Place &next) { places.add(next); });
    }
  }
  return std::ranges::any_of(places.found(), &Place::can_end);
}

}  // namespace gpuimg
