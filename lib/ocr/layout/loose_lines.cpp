#include "ocr/layout/loose_lines.hpp"

#include <algorithm>
#include <cmath>

#include "ocr/layout/boxes.hpp"
#include "ocr/layout/line_shapes.hpp"
#include "ocr/layout/paragraphs.hpp"
#include "ocr/layout/reading_order.hpp"

namespace gpuimg::layout {
namespace {

constexpr double kWidestSpace = 2;    // in letter heights
constexpr double kLowestLetters = 6;  // in pixels
// Shares of a row's letters, or of its length.
constexpr double kLeastAligned = 0.6;
constexpr double kLeastStroked = 0.7;
constexpr double kLeastInked = 0.5;
constexpr double kLeastInkedWhenTurned = 0.6;
constexpr double kSolidFill = 0.7;  // a bold E, L or T has one run in each row, but less fill
// A letter's width over its height. Letters that touch are wider.
constexpr double kWidestLetters = 5;
constexpr double kWidestWhenTurned = 1.3;

RowMeasures measure(const Fragments &page, const Links &links, int first, int last) {
  RowMeasures row{.length = static_cast<double>(page.text[last].box.right - page.text[first].box.left)};
  for (int i = first; i != links.after[last]; i = links.after[i]) {
    const Fragment &fragment = page.text[i];
    row.letters += fragment.letters;
    row.aligned += fragment.aligned + (i != first && fragment.letters == 1 ? 1 : 0);
    row.height += fragment.letters * fragment.height;
    for (int piece = fragment.first; piece >= 0; piece = page.pieces[piece].next) {
      const Blob &blob = *page.pieces[piece].blob;
      row.width += blob.box.width();
      row.stroked +=
          blob.is_like_a_letter() || (blob.fill() < kSolidFill && blob.box.width() < blob.box.height()) ? 1
                                                                                                        : 0;
    }
  }
  row.height /= row.letters;
  row.width /= row.letters;
  return row;
}

}  // namespace

bool looks_like_words(const RowMeasures &row, bool is_turned) {
  const bool is_tidy =
      row.aligned >= kLeastAligned * (row.letters - 1) && row.stroked >= kLeastStroked * row.letters;
  const bool is_compact =
      row.letters * row.width >= (is_turned ? kLeastInkedWhenTurned : kLeastInked) * row.length;
  const bool has_letter_shapes = row.height >= kLowestLetters &&
                                 row.width <= (is_turned ? kWidestWhenTurned : kWidestLetters) * row.height;
  return row.letters >= (is_turned ? 4 : 2) && is_tidy && is_compact && has_letter_shapes;
}

std::vector<TextLine> find_loose_lines(const std::vector<Blob> &blobs, double slope, bool is_turned) {
  const Fragments page = find_fragments(blobs, slope);
  Links links = link_fragments(page);
  for (int i = 0; i < std::ssize(page.text); ++i) {
    if (const int before = links.before[i];
        before >= 0 && page.text[i].box.left - page.text[before].box.right >
                           kWidestSpace * std::max(page.text[i].height, page.text[before].height)) {
      links.cut_before(i);
    }
  }
  const RowTests tests{
      [&](int first, int last) { return looks_like_words(measure(page, links, first, last), is_turned); },
      [](const Piece &) { return false; }};
  std::vector<Row> rows = gather_rows(page, links, tests);
  sort_for_reading(rows, page, true);
  std::vector<TextLine> lines = shape_lines(rows, page.warp).lines;
  mark_paragraphs(rows, false, lines);
  return lines;
}

std::optional<TextLine> line_in_band(const std::vector<Blob> &blobs, const Rect &band) {
  const Rect reach = band.grown(2 * band.height(), band.height() / 3.0);
  Row row{.height = static_cast<double>(band.height())};
  for (const Blob &blob : blobs) {
    if (blob.box.meets(reach) && 2 * blob.box.y_overlap(band) >= std::min(blob.box.height(), band.height())) {
      row.marks.push_back(blob.box.within(reach.grown(band.height(), 0)));
    }
  }
  std::stable_sort(row.marks.begin(), row.marks.end(),
                   [](const Rect &a, const Rect &b) { return a.left < b.left; });
  row.letters = static_cast<int>(row.marks.size());
  return row.letters < 3 ? std::nullopt : std::optional(shape_lines({row}, Warp(0), true).lines.front());
}

TextLine line_filling(const Rect &band) {
  Row row{.height = static_cast<double>(band.height()), .letters = band.width() / band.height()};
  for (int i = 0; i < row.letters; ++i) {
    row.marks.push_back({band.left + band.width() * i / row.letters, band.top,
                         band.left + band.width() * (i + 1) / row.letters - 1, band.bottom});
  }
  return shape_lines({row}, Warp(0), true).lines.front();
}

TextLine mapped_line(const TextLine &line, const Affine &map) {
  const auto x_at = [&](int64_t x) {
    const auto from = static_cast<double>(x);
    return std::llround(map.x(from, line.baseline_at(from) - line.x_height / 2));
  };
  const auto scale = static_cast<float>(std::hypot(map.xy, map.yy));
  TextLine moved{.left = x_at(line.left),
                 .width = std::max<int64_t>(x_at(line.left + line.width) - x_at(line.left), 1),
                 .above = scale * line.above,
                 .below = scale * line.below,
                 .x_height = scale * line.x_height,
                 .ascent = scale * line.ascent,
                 .descent = scale * line.descent};
  for (int i = 0; i < TextLine::kKnots; ++i) {
    const double x =
        static_cast<double>(line.left) + static_cast<double>(line.width * i) / (TextLine::kKnots - 1);
    moved.baseline[i] = static_cast<float>(map.y(x, line.baseline[i]));
  }
  for (const Box &mark : line.marks) {
    const Rect box = mapped(rect_of(mark), map);
    moved.marks.push_back({box.left, box.top, std::max(box.width(), 1), std::max(box.height(), 1)});
  }
  std::stable_sort(moved.marks.begin(), moved.marks.end(),
                   [](const Box &a, const Box &b) { return a.left < b.left; });
  return moved;
}

TextLine line_of_mark(const Rect &mark) {
  const Row row{mark, mark.centre_y(), static_cast<double>(mark.height()), 1, 0, 1, {mark}};
  return shape_lines({row}, Warp(0)).lines.front();
}

}  // namespace gpuimg::layout
