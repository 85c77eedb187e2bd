#pragma once

#include "ocr/recognition/user_words.hpp"
#include "traineddata/language_file.hpp"

namespace gpuimg {

// The words that a language knows: those of its word and number lists, with the punctuation that may surround
// them.
class Lexicon {
 public:
  struct Sources {
    bool uses_words = true;  // the file's dictionaries
    bool uses_numbers = true;
    bool uses_punctuation = true;
    std::vector<std::string> user_words;
    std::vector<std::string> user_patterns;

    bool operator==(const Sources &) const = default;
  };

  enum class Part : uint8_t { leading_marks, word, number, user_word, trailing_marks };

  // How far some characters have led into one known word. The default is before any.
  struct Place {
    int32_t node = 0;  // in the list of words or numbers
    int32_t marks_node = 0;
    Part part = Part::leading_marks;
    bool body_can_end = false;
    bool marks_can_end = false;

    [[nodiscard]] bool can_end() const {
      return marks_can_end && (body_can_end || part == Part::leading_marks);
    }
    bool operator==(const Place &) const = default;
  };

  struct Places {
    std::array<Place, 8> all;
    size_t count = 0;

    // Only patterns that overlap many times can fill it.
    void add(const Place &place) {
      if (count < all.size()) {
        all.at(count++) = place;
      }
    }
    [[nodiscard]] std::span<const Place> found() const { return {all.data(), count}; }
  };

  Lexicon(const traineddata::LanguageFile &file, const Sources &sources, bool is_right_to_left);

  // Whether its words run against the steps of a line. Tesseract's published files hold right-to-left words
  // in logical order, and those that its tools make hold them reversed.
  [[nodiscard]] bool runs_backwards() const { return runs_backwards_; }
  [[nodiscard]] bool has_words() const { return has_words_; }

  // Where `character`, which is no space, can lead from `place`.
  [[nodiscard]] Places follow(const Place &place, int32_t character) const;
  // Slow, and only for a word in ASCII.
  [[nodiscard]] bool knows(std::string_view word) const;

 private:
  // A dictionary, with a table for its root, which may have thousands of edges.
  class Graph {
   public:
    struct Arrival {
      int32_t node = 0;
      bool can_end = false;
    };

    Graph(const traineddata::Dictionary &dictionary, size_t letters);
    [[nodiscard]] std::optional<Arrival> follow(int32_t node, int32_t letter) const;

   private:
    traineddata::Dictionary dictionary_;
    std::vector<std::optional<Arrival>> root_;
  };

  static bool is_stored_reversed(const traineddata::LanguageFile &file);
  void add_body(Place place, Part part, int32_t character, Places &places) const;

  const std::vector<traineddata::Character> &characters_;
  bool runs_backwards_;
  Graph marks_;
  Graph words_;
  Graph numbers_;
  UserWords user_words_;
  bool has_words_;
  bool marks_hold_words_;
};

}  // namespace gpuimg
