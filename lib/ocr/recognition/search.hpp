#pragma once

#include "ocr/recognition/language.hpp"

namespace gpuimg {

struct Word {
  std::string text;
  std::vector<int32_t> steps;  // for each byte of the text, the step at which its character shows
  double confidence = 0;       // 0 to 100, on Tesseract's scale
  bool follows_space = false;
  const Language *language = nullptr;
  bool is_known = false;  // to that language
  float cost = 0;         // of its path, in nats, above that of a word that is known and certain
  // Where the lists of characters have changed the text, `confidence` is still that of what was printed, by
  // which the page is judged. This is that of the text.
  double listed_confidence = 100;
  // For each byte, the cost up to the end of its character. Only of a word as the search gave it, from the
  // left.
  std::vector<float> costs;

  [[nodiscard]] int32_t first_step() const { return steps.front(); }
  [[nodiscard]] int32_t last_step() const { return steps.back(); }

  // As std::string's. The new text shows where the old did.
  void replace(size_t at, size_t count, std::string_view with) {
    const int32_t step = steps[std::min(at, steps.size() - 1)];
    const auto first = steps.begin() + static_cast<int64_t>(at);
    steps.insert(steps.erase(first, first + static_cast<int64_t>(std::min(count, text.size() - at))),
                 with.size(), step);
    text.replace(at, count, with);
  }

  void append(const Word &next) {
    text += next.text;
    steps.insert(steps.end(), next.steps.begin(), next.steps.end());
    confidence = std::min(confidence, next.confidence);
    listed_confidence = std::min(listed_confidence, next.listed_confidence);
  }
};

struct LineReading {
  std::vector<Word> words;
  // The mean probability of the likeliest label, over the steps where that is not the blank; 0 without any.
  double sureness = 0;
};

// The cheapest path through a line's steps, where words that the language knows cost less than others.
// A word that the lists of characters rule out is read again within them. If that gives nothing it stays as
// it was printed, until keep_to_lists().
LineReading search_line(const Language &language, std::span<const Step> steps);

}  // namespace gpuimg
