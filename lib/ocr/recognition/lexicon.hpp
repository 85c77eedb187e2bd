#pragma once

#include "traineddata/language_file.hpp"

namespace gpuimg {

// The words that a language knows: those of its word and number lists, with the punctuation that may surround
// them.
class Lexicon {
 public:
  enum class Part : uint8_t { leading_marks, word, number, trailing_marks };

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
    std::array<Place, 3> all;
    size_t count = 0;

    [[nodiscard]] std::span<const Place> found() const { return {all.data(), count}; }
  };

  explicit Lexicon(const traineddata::LanguageFile &file);

  // Where `character`, which is no space, can lead from `place`.
  [[nodiscard]] Places follow(const Place &place, int32_t character) const;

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
    const traineddata::Dictionary &dictionary_;
    std::vector<std::optional<Arrival>> root_;
  };

  void add_body(Place place, Part part, int32_t character, Places &places) const;

  const std::vector<traineddata::Character> &characters_;
  Graph marks_;
  Graph words_;
  Graph numbers_;
  bool marks_hold_words_;
};

}  // namespace gpuimg
