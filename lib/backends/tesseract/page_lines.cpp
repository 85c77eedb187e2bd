#include "backends/tesseract/page_lines.hpp"

#include <algorithm>
#include <memory>

namespace gpuimg::tess {
namespace {

using tesseract::PageIterator;

constexpr int64_t kPadding = 4;  // around a line's ink, as the networks were trained

bool reads_left_to_right(const PageIterator &place) {
  tesseract::Orientation orientation{};
  tesseract::WritingDirection direction{};
  tesseract::TextlineOrder order{};
  float skew = 0;
  place.Orientation(&orientation, &direction, &order, &skew);
  return orientation == tesseract::ORIENTATION_PAGE_UP &&
         direction != tesseract::WRITING_DIRECTION_TOP_TO_BOTTOM;
}

// At a piece of a line, which is what a word is before it has been read.
TextLine start_piece(const PageIterator &place) {
  const Box box = box_at(place, tesseract::RIL_WORD);
  const LineShape shape = shape_at(place, tesseract::RIL_TEXTLINE);
  const double slope = (shape.end_y - shape.start_y) / std::max(shape.end_x - shape.start_x, 1.0);
  TextLine line;
  line.left = box.left - kPadding;
  line.width = box.width + 2 * kPadding;
  for (int knot = 0; knot < TextLine::kKnots; ++knot) {
    const auto x =
        static_cast<double>(line.left) + static_cast<double>(line.width * knot) / (TextLine::kKnots - 1);
    line.baseline.at(knot) = static_cast<float>(shape.start_y + slope * (x - shape.start_x));
  }
  line.x_height = static_cast<float>(shape.x_height);
  line.ascent = static_cast<float>(shape.ascent);
  line.descent = static_cast<float>(shape.descent);
  line.continues_line = !place.IsAtBeginningOf(tesseract::RIL_TEXTLINE);
  line.starts_paragraph = !line.continues_line && place.IsAtBeginningOf(tesseract::RIL_PARA);
  line.starts_block = line.starts_paragraph && place.IsAtBeginningOf(tesseract::RIL_BLOCK);
  return line;
}

// The strip covers the ink, and at least the height of ascenders and descenders.
void finish_piece(TextLine &line) {
  line.above = line.x_height + line.ascent;
  line.below = line.descent;
  for (const Box &mark : line.marks) {
    const float baseline = line.baseline_at(static_cast<double>(2 * mark.left + mark.width) / 2);
    line.above = std::max(line.above, baseline - static_cast<float>(mark.top));
    line.below = std::max(line.below, static_cast<float>(mark.top + mark.height) - baseline);
  }
  line.above += kPadding;
  line.below += kPadding;
  std::sort(line.marks.begin(), line.marks.end(), [](const Box &a, const Box &b) { return a.left < b.left; });
}

}  // namespace

Box box_at(const PageIterator &place, tesseract::PageIteratorLevel level) {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
  place.BoundingBox(level, &left, &top, &right, &bottom);
  return {left, top, right - left, bottom - top};
}

LineShape shape_at(const PageIterator &place, tesseract::PageIteratorLevel level) {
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

PageLayout analyse_layout(Api &api) {
  PageLayout layout;
  const std::unique_ptr<PageIterator> place(api.AnalyseLayout(true));
  if (!place) {
    return layout;
  }
  place->SetBoundingBoxComponents(true, true);
  for (; !place->Empty(tesseract::RIL_BLOCK); place->Next(tesseract::RIL_SYMBOL)) {
    if (place->Empty(tesseract::RIL_SYMBOL) || !PTIsTextType(place->BlockType())) {
      continue;
    }
    if (place->IsAtBeginningOf(tesseract::RIL_WORD) || layout.lines.empty()) {
      if (!reads_left_to_right(*place)) {
        layout.doubt = "some of its text is turned or set vertically";
        return layout;
      }
      layout.lines.push_back(start_piece(*place));
    }
    layout.lines.back().marks.push_back(box_at(*place, tesseract::RIL_SYMBOL));
  }
  std::for_each(layout.lines.begin(), layout.lines.end(), finish_piece);
  return layout;
}

}  // namespace gpuimg::tess
