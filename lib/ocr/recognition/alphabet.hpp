#pragma once

#include <unordered_map>

#include "traineddata/language_file.hpp"

namespace gpuimg {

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
  };

  explicit Alphabet(const traineddata::LanguageFile &file);

  // The prefix that `label` makes of another, or kNone.
  [[nodiscard]] int32_t extend(int32_t prefix, int32_t label) const;
  [[nodiscard]] const Prefix &prefix(int32_t index) const { return prefixes_[index]; }

  [[nodiscard]] const traineddata::Character &character(int32_t index) const { return characters_[index]; }
  // Whether it is of a script that puts no spaces between its words.
  [[nodiscard]] bool is_unspaced(int32_t character) const { return unspaced_[character] != 0; }
  [[nodiscard]] bool has_unspaced() const { return has_unspaced_; }

 private:
  const std::vector<traineddata::Character> &characters_;
  std::vector<uint8_t> unspaced_;
  bool has_unspaced_ = false;
  std::vector<Prefix> prefixes_{1};
  std::vector<int32_t> first_labels_;
  std::unordered_map<int64_t, int32_t> later_labels_;
};

}  // namespace gpuimg
