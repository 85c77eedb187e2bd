#include "ocr/layout/layout.hpp"

#include <numeric>
#include <span>

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/column_rules.hpp"
#include "ocr/layout/direction.hpp"
#include "ocr/layout/ink/dashed_rules.hpp"
#include "ocr/layout/ink/grids.hpp"
#include "ocr/layout/ink/tick_boxes.hpp"
#include "ocr/layout/ink/underlines.hpp"
#include "ocr/layout/line_shapes.hpp"
#include "ocr/layout/mirror.hpp"
#include "ocr/layout/paragraphs.hpp"
#include "ocr/layout/pictures.hpp"
#include "ocr/layout/reading_order.hpp"
#include "ocr/layout/scan.hpp"
#include "ocr/layout/sheet.hpp"
#include "ocr/layout/strokes.hpp"
#include "ocr/layout/tier_rules.hpp"
#include "ocr/layout/turning.hpp"

namespace gpuimg::layout {
namespace {

constexpr int32_t kOneBlock = 6;
constexpr int32_t kOneCharacter = 10;

constexpr int64_t kTallestCrop = 256;  // pixels; ink at the edge of a larger image is taken for a border

// In x-heights. Black-and-white print reads as well a little smaller, in fewer steps.
constexpr double kMoreMarginWhenBilevel = 0.06;

// Up to this slope, lines are sheared level as they are cut out; it makes their letters lean by 3 degrees.
constexpr double kSteepestShear = 0.05;
constexpr double kAfterInitial = 0.15;  // the white, in x-heights

struct Text {
  std::vector<Row> rows;
  LineShapes shapes;
  double size = 0;
  std::vector<Rect> column_rules;
};

Text find_text_from_left(const Bitmap &ink, const std::vector<Blob> &blobs, double slope, int32_t page_mode,
                         const Writing &writing, const std::vector<Rect> &upright_rules,
                         const std::vector<Rect> &walls = {}) {
  const bool has_columns = page_mode < kOneColumnMode || is_sparse_mode(page_mode);
  Fragments fragments = find_fragments(blobs, slope, writing, walls);
  const Pictures pictures(fragments, ink);
  Links links = link_fragments(fragments);
  pictures.trim(links);
  std::vector<Rect> column_rules;
  if (has_columns) {
    for (const Piece *rule : find_column_rules(fragments, links)) {
      fragments.walls.push_back(rule->box);
      column_rules.push_back(rule->blob->box);
    }
    cut_at_gutters(fragments, upright_rules, links);
  }
  const RowTests tests{[&](int first, int last) { return pictures.is_text(links, first, last); },
                       [&](const Piece &piece) { return pictures.is_lone_letter(piece); }};
  Text text{gather_rows(fragments, links, tests)};
  sort_for_reading(text.rows, fragments, has_columns);
  text.shapes = shape_lines(text.rows, fragments.warp, writing.has_signs());
  text.size = fragments.size;
  text.column_rules = std::move(column_rules);
  mark_paragraphs(text.rows, page_mode == kOneBlock || page_mode == kVerticalBlockMode, text.shapes.lines);
  return text;
}

// The rows of a right-to-left page stay mirrored.
Text find_text(const Sheet &sheet, double slope, int32_t page_mode, const Writing &writing,
               const std::vector<Rect> &upright_rules) {
  if (writing.letters == Writing::Letters::square) {
    std::vector<Blob> blobs = sheet.blobs();
    const std::vector<Rect> walls =
        writing.is_vertical ? take_tier_rules(sheet.ink(), upright_rules, blobs) : std::vector<Rect>();
    return find_text_from_left(sheet.ink(), join_strokes(std::move(blobs)), slope, page_mode, writing,
                               upright_rules, walls);
  }
  if (!writing.is_right_to_left) {
    return find_text_from_left(sheet.ink(), sheet.blobs(), slope, page_mode, writing, upright_rules);
  }
  const Mirror mirror(sheet.ink());
  Text text = find_text_from_left(mirror(sheet.ink()), mirror.all(sheet.blobs()), -slope, page_mode, writing,
                                  mirror.all(upright_rules));
  text.shapes.lines = mirror.all(std::move(text.shapes.lines));
  text.column_rules = mirror.all(text.column_rules);
  return text;
}

// Latin text has about three times as many ascenders as descenders. Other scripts may have as many of each.
// Few pages come upside down, but one that lay on its side is as likely as not to be so now.
bool seems_upside_down(const LineShapes &shapes, bool lay_sideways) {
  return shapes.descenders > (lay_sideways ? shapes.ascenders : 20 + 2 * shapes.ascenders);
}

// Redraws a large initial as a capital at the start of its line, so that it is read with its word.
void set_initial_in_line(const Rect &initial, TextLine &line, Sheet &sheet) {
  const int height = std::clamp(static_cast<int>(line.x_height + line.ascent), 1, initial.height());
  const auto width =
      static_cast<int>(std::max<int64_t>(int64_t{initial.width()} * height / initial.height(), 1));
  const int right = static_cast<int>(line.marks.front().left - std::lround(kAfterInitial * line.x_height));
  const auto bottom = static_cast<int>(std::lround(line.baseline_at(right)));
  const Rect capital{right - width, bottom - height, right, bottom};
  if (capital.within(bounds_of(sheet.ink())).area() == capital.area()) {
    sheet.shrink(initial, capital);
    set_ends(line, capital.left - (line.marks.front().left - line.left), line.left + line.width);
    line.marks.insert(line.marks.begin(), {initial.left, initial.top, initial.width(), initial.height()});
  }
}

// Joined letters look underlined, and some characters are boxes.
std::vector<Rect> find_small_rules(const Sheet &sheet, double slope, const Writing &writing) {
  const double size = typical_height(sheet.blobs());
  std::vector<Rect> runs = find_dashed_rules(sheet.blobs(), size);
  const auto add = [&](const std::vector<Rect> &more) { runs.insert(runs.end(), more.begin(), more.end()); };
  if (writing.has_separate_letters()) {
    add(find_underlines(sheet.ink(), sheet.blobs(), size, slope));
  }
  if (writing.letters == Writing::Letters::alphabetic) {
    add(find_tick_boxes(sheet.ink(), sheet.blobs(), size));
  }
  return runs;
}

PageAnalysis analyse_blocks(Sheet sheet, int32_t page_mode, const Writing &writing, bool find_turns) {
  const bool is_alphabetic = writing.letters == Writing::Letters::alphabetic;
  if (find_turns && !is_alphabetic) {
    sheet.turn(lies_sideways(sheet.blobs()).value_or(writing.is_vertical) ? 1 : 0);
  }
  Direction direction = find_direction(sheet.blobs(), find_turns && is_alphabetic);
  const bool lay_sideways = direction.sideways;
  sheet.turn(lay_sideways ? 1 : 0);
  if (std::abs(direction.slope) > kSteepestShear && sheet.level(direction.slope)) {
    direction = find_direction(sheet.blobs(), false);
  }
  Grids grids = find_grids(sheet.ink(), sheet.blobs());
  sheet.erase_rules(grids.runs, grids.thickness);
  sheet.erase_underlines(find_small_rules(sheet, direction.slope, writing));
  Text text = find_text(sheet, direction.slope, page_mode, writing, grids.uprights);
  if (find_turns && is_alphabetic && seems_upside_down(text.shapes, lay_sideways)) {
    sheet.turn(2);
    const Affine half_turn = quarter_turn(shape_of(sheet.scan()), 2).to_old;
    for (std::vector<Rect> *boxes : {&grids.combs, &grids.uprights}) {
      std::transform(boxes->begin(), boxes->end(), boxes->begin(),
                     [&](const Rect &box) { return mapped(box, half_turn); });
    }
    text = find_text(sheet, direction.slope, page_mode, writing, grids.uprights);
  }
  std::vector<TextLine> &lines = text.shapes.lines;
  for (TextLine &line : std::holds_alternative<Bitmap>(sheet.scan()) ? lines : std::span<TextLine>()) {
    line.above += static_cast<float>(kMoreMarginWhenBilevel) * line.x_height;
    line.below += static_cast<float>(kMoreMarginWhenBilevel) * line.x_height;
  }
  for (size_t i = 0; i < lines.size(); ++i) {
    if (const std::optional<Rect> &initial = text.rows[i].initial; initial && is_alphabetic) {
      set_initial_in_line(*initial, lines[i], sheet);
    }
  }
  return {std::move(sheet),       split_at_wide_spaces(std::move(lines), writing.has_signs()),
          direction.slope,        text.size,
          std::move(grids.combs), std::move(text.column_rules)};
}

// The rows at the level of the longest one, if they hold most of the letters. A frame is thus left out, and
// so is what a crop has cut off the lines above and below.
std::vector<Row> main_rows(std::vector<Row> rows) {
  const auto weight = [](const Row &row) { return row.letters * row.height; };
  const auto total = [&] {
    return std::accumulate(rows.begin(), rows.end(), 0.0,
                           [&](double sum, const Row &row) { return sum + weight(row); });
  };
  const auto longest = std::max_element(rows.begin(), rows.end(),
                                        [&](const Row &a, const Row &b) { return weight(a) < weight(b); });
  if (longest == rows.end() || longest->letters < 3) {
    return {};
  }
  const double all = total();
  std::erase_if(rows, [middle = longest->middle, height = longest->height](const Row &row) {
    return std::abs(row.middle - middle) > std::max(height, row.height) / 2;
  });
  std::stable_sort(rows.begin(), rows.end(),
                   [](const Row &a, const Row &b) { return a.box.left < b.box.left; });
  return 3 * total() > all ? rows : std::vector<Row>();
}

std::vector<TextLine> find_one_line(const Sheet &sheet, int32_t page_mode, const Writing &writing) {
  if (page_mode < kOneCharacter) {
    const double slope = find_direction(sheet.blobs(), false).slope;
    if (const std::vector<Row> rows =
            main_rows(find_text(sheet, slope, kOneBlock, {writing.letters}, {}).rows);
        !rows.empty()) {
      return shape_lines(rows, Warp(slope), writing.has_signs()).lines;
    }
  }
  return shape_lines(as_one_row(sheet.blobs()), Warp(0)).lines;
}

PageAnalysis analyse_line(Sheet sheet, int32_t page_mode, const Writing &writing) {
  const auto height = static_cast<float>(sheet.ink().height);
  std::vector<TextLine> lines = find_one_line(sheet, page_mode, writing);
  for (TextLine &line : lines) {
    line.continues_line = &line != &lines.front();
    if (page_mode == kRawLineMode) {
      line.above = std::clamp(line.baseline[TextLine::kKnots / 2], 0.0F, height);
      line.below = height - line.above;
      line.baseline.fill(line.above);
    }
  }
  return {std::move(sheet), std::move(lines)};
}

}  // namespace
}  // namespace gpuimg::layout

namespace gpuimg {

PageAnalysis analyse_page(const Scan &page, int32_t page_mode, const Writing &writing, int quarter_turns) {
  layout::Sheet sheet(page, std::max(quarter_turns, 0));
  if (page_mode != kRawLineMode && sheet.ink().height <= layout::kTallestCrop) {
    sheet.add_margin();
  }
  PageAnalysis analysis =
      is_line_mode(page_mode)
          ? layout::analyse_line(std::move(sheet), page_mode, writing)
          : layout::analyse_blocks(std::move(sheet), page_mode, writing, quarter_turns == kFindTurns);
  for (TextLine &line : analysis.lines) {
    if (writing.letters == Writing::Letters::square && page_mode != kRawLineMode) {
      layout::fit_strip_to_ink(line);
    } else if (writing.has_signs() && page_mode != kRawLineMode) {
      layout::fit_strip_to_signs(line, writing);
    }
  }
  return analysis;
}

}  // namespace gpuimg
