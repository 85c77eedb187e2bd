#pragma once

#include <bitset>
#include <unordered_map>

#include "traineddata/language_file.hpp"

namespace gpuimg {

// Tesseract's variables tessedit_char_whitelist, _blacklist and _unblacklist. Each is a string of characters.
struct CharacterLists {
  std::optional<std::string> white;  // empty for all
  std::optional<std::string> black;
  std::optional<std::string> unblack;

  bool operator==(const CharacterLists &) const = default;
};

// How the network's labels spell characters: one label for most, several for Chinese ones and ligatures.
class Alphabet {
 public:
  static constexpr int32_t kNone = -1;
  static constexpr int32_t kRoot = 0;
  static constexpr int32_t kSpace = 0;

  // The labels so far of a character.
  struct Prefix {
    int32_t character = kNone;  // that they spell in full
    bool can_go_on = false;
    std::bitset<256> may_follow;  // by a label's low byte; most that the search tries do not
  };

  // `backwards` is for a search from the right end of a line.
  Alphabet(const traineddata::LanguageFile &file, const CharacterLists &lists, bool backwards);

  // The prefix that `label` makes of another, or kNone.
  [[nodiscard]] int32_t extend(int32_t prefix, int32_t label) const;
  [[nodiscard]] const Prefix &prefix(int32_t index) const { return prefixes_[index]; }

  // With its code points in the order of the search.
  [[nodiscard]] const std::string &text(int32_t character) const { return texts_[character]; }
  // Whether it is a sign that belongs to the letter before it.
  [[nodiscard]] bool is_dependent(int32_t character) const;
  // Whether it is of a script that puts no spaces between its words.
  [[nodiscard]] bool is_unspaced(int32_t character) const { return unspaced_[character] != 0; }
  [[nodiscard]] bool has_unspaced() const { return has_unspaced_; }

  [[nodiscard]] bool has_lists() const { return !white_.empty() || !black_.empty(); }
  // Whether the lists allow all of the text.
  [[nodiscard]] bool allows(std::string_view text) const;
  // Whether it spells no character that the lists allow, nor the space, which parts words in any case.
  [[nodiscard]] bool is_masked(int32_t label) const {
    return label >= std::ssize(is_label_allowed_) || is_label_allowed_[label] == 0;
  }

 private:
  void add_spelling(const std::vector<int> &labels, int32_t character);

  std::u32string white_;
  std::u32string black_;
  std::u32string unblack_;
  std::vector<uint8_t> is_label_allowed_;
  std::vector<std::string> texts_;
  std::vector<uint8_t> unspaced_;
  bool has_unspaced_ = false;
  std::vector<Prefix> prefixes_{1};
  std::vector<int32_t> first_labels_;
  std::unordered_map<int64_t, int32_t> later_labels_;
};

}  // namespace gpuimg
