#include "backends/tesseract/page_text.hpp"

#include <tesseract/resultiterator.h>

#include <algorithm>
#include <array>
#include <memory>

namespace gpuimg::tess {
namespace {

using tesseract::PageIteratorLevel;
using tesseract::ResultIterator;

constexpr std::array kLevels = {tesseract::RIL_BLOCK, tesseract::RIL_PARA, tesseract::RIL_TEXTLINE,
                                tesseract::RIL_WORD};

std::string adopt(const char *text) {
  const std::unique_ptr<const char[]> owner(text);
  return text != nullptr ? text : "";
}

TextElement element_at(const ResultIterator &place, PageIteratorLevel level) {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
  place.BoundingBox(level, &left, &top, &right, &bottom);
  TextElement element;
  element.box = {left, top, right - left, bottom - top};
  element.text = adopt(place.GetUTF8Text(level));
  element.text.erase(element.text.find_last_not_of('\n') + 1);
  if (level == tesseract::RIL_WORD) {
    element.confidence = place.Confidence(level);
  }
  return element;
}

void add_word(TextElement &page, const ResultIterator &place) {
  TextElement *parent = &page;
  for (const PageIteratorLevel level : kLevels) {
    if (parent->children.empty() || level == tesseract::RIL_WORD || place.IsAtBeginningOf(level)) {
      parent->children.push_back(element_at(place, level));
    }
    parent = &parent->children.back();
  }
}

// Tesseract gives pictures and rules a blank word each.
void drop_blanks(TextElement &element) {
  std::erase_if(element.children, [](const TextElement &child) {
    return child.text.find_first_not_of(" \n") == std::string::npos;
  });
  std::for_each(element.children.begin(), element.children.end(), drop_blanks);
}

// Returns the number of words.
double average_confidences(TextElement &element) {
  if (element.children.empty()) {
    return 1;
  }
  double words = 0;
  double sum = 0;
  for (TextElement &child : element.children) {
    const double count = average_confidences(child);
    words += count;
    sum += count * child.confidence;
  }
  element.confidence = sum / words;
  return words;
}

}  // namespace

TextElement collect_page(Api &api) {
  TextElement page;
  const std::unique_ptr<ResultIterator> place(api.GetIterator());
  for (; place && !place->Empty(tesseract::RIL_BLOCK); place->Next(tesseract::RIL_WORD)) {
    if (!place->Empty(tesseract::RIL_WORD)) {
      add_word(page, *place);
    }
  }
  // On a page without words, asking for the text would repeat the layout analysis.
  if (!page.children.empty()) {
    page.text = adopt(api.GetUTF8Text());
  }
  drop_blanks(page);
  average_confidences(page);
  return page;
}

}  // namespace gpuimg::tess
