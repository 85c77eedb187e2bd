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

// How a line is set. The heights are measured across the line, in pixels.
struct LineShape {
  double start_x = 0;  // the baseline's ends, in reading order, in the pixels of the page as it was given
  double start_y = 0;
  double end_x = 0;
  double end_y = 0;
  double x_height = 0;
  double ascent = 0;   // above the x-height
  double descent = 0;  // below the baseline
};

// The way that a line is read on the upright page. The values are those of GPUIMG_DIRECTION_.
enum class TextDirection : uint8_t { left_to_right, right_to_left, top_to_bottom };

// What any OCR engine makes of a page: the page's children are blocks, then come paragraphs, lines and words,
// each in reading order. Only a page may lack words.
struct TextElement {
  std::string text;  // a page's lines all end with a newline; no other element's text does
  Box box;
  double confidence = 0;  // 0 to 100; above a word, the mean of the words
  std::vector<TextElement> children;
  LineShape shape;                                         // of a line
  TextDirection direction = TextDirection::left_to_right;  // of a line
  std::string language;  // of a word, as Tesseract names it; empty for the first of the call's languages
};

}  // namespace gpuimg
