#include "ocr/layout/raised_marks.hpp"

#include "ocr/layout/boxes.hpp"
#include "ocr/layout/line_shapes.hpp"

namespace gpuimg::layout {
namespace {

// In heights of a capital. A quote is under 0.45 high.
constexpr double kLowest = 0.5;
constexpr double kTallest = 0.85;
constexpr double kLeastRise = 0.28;
constexpr double kWidestGap = 0.3;
constexpr double kNarrowest = 0.25;  // of its own height
constexpr size_t kMostDigits = 3;

bool is_raised(const Rect &mark, const TextLine &line) {
  const double capital = line.x_height + line.ascent;
  return mark.height() >= std::max<double>(kLowest * capital, kLeastLetterHeight + 1) &&
         mark.height() <= kTallest * capital && mark.width() >= kNarrowest * mark.height() &&
         line.baseline_at(mark.centre_x()) - static_cast<double>(mark.bottom) >= kLeastRise * capital;
}

}  // namespace

std::vector<TextLine> find_raised_marks(const TextLine &line) {
  std::vector<TextLine> found;
  const double gap = kWidestGap * (line.x_height + line.ascent);
  for (size_t i = 1; i < line.marks.size(); ++i) {
    const Rect before = rect_of(line.marks[i - 1]);
    Row row{rect_of(line.marks[i])};
    for (; i < line.marks.size() && is_raised(rect_of(line.marks[i]), line); ++i) {
      row.box.include(row.marks.emplace_back(rect_of(line.marks[i])));
    }
    const bool ends_word =
        i == line.marks.size() || static_cast<double>(line.marks[i].left - row.box.right) >= gap;
    if (!row.marks.empty() && row.marks.size() <= kMostDigits && ends_word &&
        row.box.left - before.right <= 2 * gap && row.box.left > before.right) {
      row.height = row.box.height();
      found.push_back(shape_lines({row}, Warp(0)).lines.front());
    }
  }
  return found;
}

}  // namespace gpuimg::layout
