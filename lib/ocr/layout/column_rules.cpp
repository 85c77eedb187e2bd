#include "ocr/layout/column_rules.hpp"

#include <optional>

#include "ocr/layout/gutter_rules.hpp"
#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

// In letter heights.
constexpr double kShortestRule = 30;
constexpr double kBesideRule = 6;
constexpr double kWidestSpace = 1.4;

constexpr int kLeastLines = 5;  // on each side
constexpr size_t kMostRules = 16;

// Whether words run on from this one, away from the rule, as far as prose does.
bool starts_prose(const Fragments &page, int first, const std::vector<int> &onward) {
  Rect run = page.text[first].box;
  for (int i = onward[first]; i >= 0 && -run.x_overlap(page.text[i].box) <= kWidestSpace * page.size;
       i = onward[i]) {
    run.include(page.text[i].box);
  }
  return run.width() >= kProseWidth * page.size;
}

}  // namespace

std::vector<const Piece *> find_column_rules(const Fragments &page, const Links &links) {
  std::vector<const Piece *> rules;
  std::optional<RectGrid> grid;
  for (const int piece : page.large) {
    const Rect &box = page.pieces[piece].box;
    if (box.height() < kShortestRule * page.size || box.width() > page.size || rules.size() == kMostRules) {
      continue;
    }
    if (!grid) {
      grid.emplace(page.text, [](const Fragment &fragment) { return fragment.box; });
    }
    int left = 0;
    int right = 0;
    grid->for_each(box.grown(kBesideRule * page.size, 0), [&](int i) {
      const bool is_left = page.text[i].box.centre_x() < box.left;
      (is_left ? left : right) += starts_prose(page, i, is_left ? links.before : links.after) ? 1 : 0;
    });
    if (left >= kLeastLines && right >= kLeastLines) {
      rules.push_back(&page.pieces[piece]);
    }
  }
  return rules;
}

}  // namespace gpuimg::layout
