#include "ocr/layout/paragraphs.hpp"

#include <span>

#include "core/quantile.hpp"

namespace gpuimg::layout {
namespace {

// Quantiles over the rows.
constexpr double kUsual = 0.4;
constexpr double kLongLines = 0.8;
// In usual steps from row to row.
constexpr double kBlockStep = 1.8;
constexpr double kParagraphStep = 1.35;
constexpr double kHeading = 1.6;    // its size over the text's
constexpr double kWordSpace = 0.5;  // in x-heights

// The usual step from a row to the next, in letter heights.
double usual_pitch(std::span<const Row> rows) {
  std::vector<double> pitches;
  for (size_t i = 1; i < rows.size(); ++i) {
    if (rows[i].middle > rows[i - 1].middle && rows[i].box.x_overlap(rows[i - 1].box) > 0) {
      pitches.push_back((rows[i].middle - rows[i - 1].middle) / std::max(rows[i].height, rows[i - 1].height));
    }
  }
  constexpr double kDoubleSpacing = 4.5;
  return std::min(quantile(pitches, kUsual), kDoubleSpacing);
}

bool starts_block(const Row &above, const Row &row, double pitch) {
  const auto [lower, higher] = std::minmax({above.height, row.height});
  const double step = row.middle - above.middle;
  return step < -higher / 2 || step > kBlockStep * pitch * higher || higher > kHeading * lower ||
         -row.box.x_overlap(above.box) > 4 * higher;
}

int64_t first_word_width(const TextLine &line) {
  int64_t right = line.marks.front().left;
  for (const Box &mark : line.marks) {
    if (static_cast<double>(mark.left - right) > kWordSpace * line.x_height) {
      break;
    }
    right = std::max(right, mark.left + mark.width);
  }
  return right - line.marks.front().left;
}

// A paragraph starts after extra space, at an indent, or after a line of prose that had room for another
// word.
void mark_block(std::span<const Row> rows, std::span<TextLine> lines) {
  std::vector<int> rights;
  std::vector<double> steps;
  for (size_t i = 0; i < rows.size(); ++i) {
    rights.push_back(rows[i].box.right);
    if (i > 0) {
      steps.push_back(rows[i].middle - rows[i - 1].middle);
    }
  }
  const double usual_step = quantile(steps, kUsual);
  const double right = quantile(rights, kLongLines);
  const bool is_justified = rows.size() >= 4 && right - quantile(rights, kUsual) < rows.front().height;
  lines.front().starts_block = true;
  lines.front().starts_paragraph = true;
  for (size_t i = 1; i < rows.size(); ++i) {
    const Rect &above = rows[i - 1].box;
    const Rect &box = rows[i].box;
    const double size = rows[i].height;
    const bool is_last = i + 1 == rows.size();
    const bool had_room =
        std::min<double>(right, std::max(box.right, is_last ? box.right : rows[i + 1].box.right)) -
            above.right >
        static_cast<double>(first_word_width(lines[i])) + 2 * size;
    const bool is_indented = box.left - above.left > size && box.left - above.left < 8 * size &&
                             box.right > above.right - 2 * size &&
                             (is_last || box.left - rows[i + 1].box.left > size);
    lines[i].starts_paragraph = rows[i].middle - rows[i - 1].middle > kParagraphStep * usual_step ||
                                is_indented || (is_justified && had_room);
  }
}

}  // namespace

void mark_paragraphs(const std::vector<Row> &rows, bool is_one_block, std::vector<TextLine> &lines) {
  const double pitch = usual_pitch(rows);
  for (size_t first = 0, end = 1; first < rows.size(); first = end++) {
    while (end < rows.size() && (is_one_block || !starts_block(rows[end - 1], rows[end], pitch))) {
      ++end;
    }
    mark_block(std::span(rows).subspan(first, end - first), std::span(lines).subspan(first, end - first));
  }
}

}  // namespace gpuimg::layout
