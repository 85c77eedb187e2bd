#pragma once

#include "ocr/recognition/language.hpp"

namespace gpuimg {

struct Word {
  std::string text;
  int32_t first_step = 0;  // at which its first character shows
  int32_t last_step = 0;   // and its last
  double confidence = 0;   // 0 to 100, on Tesseract's scale
  bool follows_space = false;
};

struct LineReading {
  std::vector<Word> words;
  // The mean probability of the likeliest label, over the steps where that is not the blank; 0 without any.
  double sureness = 0;
};

// The cheapest path through a line's steps, where words that the language knows cost less than others.
LineReading search_line(const Language &language, std::span<const Step> steps);

}  // namespace gpuimg
