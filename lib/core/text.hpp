#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gpuimg {

// In the pixels of the page as it was given.
struct Box {
  int64_t left = 0;
  int64_t top = 0;
  int64_t width = 0;
  int64_t height = 0;
};

// What any OCR engine makes of a page: the page's children are blocks, then come paragraphs, lines and words,
// each in reading order. Only a page may lack words.
struct TextElement {
  std::string text;  // a page's lines all end with a newline; no other element's text does
  Box box;
  double confidence = 0;  // 0 to 100; above a word, the mean of the words
  std::vector<TextElement> children;
};

}  // namespace gpuimg
