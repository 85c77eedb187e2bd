#pragma once

#include <cstdint>

namespace gpuimg {

// What page analysis needs to know of a language's script.
struct Writing {
  enum class Letters : uint8_t {
    alphabetic,  // on a baseline, with an x-height: Latin, Cyrillic, Greek
    square,      // Chinese, Japanese, Korean
    joined,      // along the baseline, with dots above and below: Arabic
    hanging,     // from a line that runs through the word: Devanagari, Bengali, Gurmukhi
    looped,      // with tails and further letters far below: the south of India, Oriya, Sinhala
    stacked,     // separate, with signs above and below: Hebrew, Thai and the rest
  };

  Letters letters = Letters::alphabetic;
  bool is_right_to_left = false;
  bool is_vertical = false;  // the network reads a column that lies on its side, with its top to the left

  // Above and below the letters, in marks of their own.
  [[nodiscard]] bool has_signs() const {
    return letters != Letters::alphabetic && letters != Letters::square;
  }
  [[nodiscard]] bool has_separate_letters() const {
    return letters != Letters::joined && letters != Letters::hanging;
  }
  bool operator==(const Writing &) const = default;
};

}  // namespace gpuimg
