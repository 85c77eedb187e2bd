#include "backends/tesseract/page_text.hpp"

#include <tesseract/resultiterator.h>

#include <algorithm>
#include <array>
#include <memory>
#include <sstream>

#include "core/text_tree.hpp"

namespace gpuimg::tess {
namespace {

using tesseract::PageIteratorLevel;
using tesseract::ResultIterator;

constexpr std::array kLevels = {tesseract::RIL_BLOCK, tesseract::RIL_PARA, tesseract::RIL_TEXTLINE,
                                tesseract::RIL_WORD};

Box box_at(const ResultIterator &place, PageIteratorLevel level) {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
  place.BoundingBox(level, &left, &top, &right, &bottom);
  return {left, top, right - left, bottom - top};
}

LineShape shape_at(const ResultIterator &place, PageIteratorLevel level) {
  int start_x = 0;
  int start_y = 0;
  int end_x = 0;
  int end_y = 0;
  place.Baseline(level, &start_x, &start_y, &end_x, &end_y);
  float height = 0;
  float descenders = 0;  // negative
  float ascenders = 0;
  place.RowAttributes(&height, &descenders, &ascenders);
  const auto real = [](int value) { return static_cast<double>(value); };
  return {real(start_x), real(start_y), real(end_x), real(end_y), height + descenders - ascenders,
          ascenders,     -descenders};
}

std::string adopt(const char *text) {
  const std::unique_ptr<const char[]> owner(text);
  return text != nullptr ? text : "";
}

TextDirection direction_at(const ResultIterator &place) {
  tesseract::Orientation orientation{};
  tesseract::WritingDirection writing{};
  tesseract::TextlineOrder order{};
  float skew = 0;
  place.Orientation(&orientation, &writing, &order, &skew);
  return writing == tesseract::WRITING_DIRECTION_TOP_TO_BOTTOM ? TextDirection::top_to_bottom
         : place.ParagraphIsLtr()                              ? TextDirection::left_to_right
                                                               : TextDirection::right_to_left;
}

TextElement element_at(const ResultIterator &place, PageIteratorLevel level) {
  TextElement element;
  element.box = box_at(place, level);
  if (level == tesseract::RIL_TEXTLINE) {
    element.shape = shape_at(place, level);
    element.direction = direction_at(place);
  }
  if (level == tesseract::RIL_WORD) {
    element.text = adopt(place.GetUTF8Text(level));
    element.confidence = place.Confidence(level);
    const char *language = place.WordRecognitionLanguage();
    element.language = language != nullptr ? language : "";
  }
  return element;
}

// Most of the iterator's answers cost a walk from the top of the page, so it is asked as little as can be.
void add_word(TextElement &page, const ResultIterator &place) {
  const bool begins_line = place.IsAtBeginningOf(tesseract::RIL_TEXTLINE);
  TextElement *parent = &page;
  for (const PageIteratorLevel level : kLevels) {
    if (parent->children.empty() || level == tesseract::RIL_WORD ||
        (begins_line && place.IsAtBeginningOf(level))) {
      parent->children.push_back(element_at(place, level));
    }
    parent = &parent->children.back();
  }
}

bool is_blank(const std::string &text) {
  return text.find_first_not_of(" \n") == std::string::npos;
}

// Tesseract gives pictures and rules a blank word each. So far only words have text.
void drop_blanks(TextElement &element) {
  std::for_each(element.children.begin(), element.children.end(), drop_blanks);
  std::erase_if(element.children,
                [](const TextElement &child) { return child.children.empty() && is_blank(child.text); });
}

// A line's text is its line of the page's, which has Tesseract's spacing and direction marks. Should the two
// ever not pair up, it is its words.
void share_out_text(TextElement &page) {
  std::vector<std::string> texts;
  std::istringstream stream(page.text);
  for (std::string text; std::getline(stream, text);) {
    if (!is_blank(text)) {
      texts.push_back(text);
    }
  }
  size_t lines = 0;
  for (const TextElement &block : page.children) {
    for (const TextElement &paragraph : block.children) {
      lines += paragraph.children.size();
    }
  }
  auto next = texts.begin();
  for (TextElement &block : page.children) {
    for (TextElement &paragraph : block.children) {
      for (TextElement &line : paragraph.children) {
        if (lines == texts.size()) {
          line.text = std::move(*next++);
        } else {
          join_children(line, " ");
        }
      }
      join_children(paragraph, "\n");
    }
    join_children(block, "\n\n");
  }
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
  share_out_text(page);
  average_confidences(page);
  return page;
}

}  // namespace gpuimg::tess
