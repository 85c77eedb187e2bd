#pragma once

#include "core/page_layout.hpp"
#include "layout/rows.hpp"

namespace gpuimg::layout {

struct LineShapes {
  std::vector<TextLine> lines;  // one for each row
  int64_t ascenders = 0;        // letters that reach above the x-height
  int64_t descenders = 0;
};

// Finds each row's baseline and heights, and from them the strip to read. What a row does not show itself,
// such as the depth of descenders where it has none, comes from the other rows.
LineShapes shape_lines(const std::vector<Row> &rows, const Warp &warp);

// The y of a line's baseline at x.
double baseline_at(const TextLine &line, double x);

// Makes a line's strip begin at `left`, on the same baseline.
void extend_to(TextLine &line, int64_t left);

}  // namespace gpuimg::layout
