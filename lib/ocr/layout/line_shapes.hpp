#pragma once

#include <utility>

#include "core/page_layout.hpp"
#include "ocr/layout/rows.hpp"

namespace gpuimg::layout {

struct LineShapes {
  std::vector<TextLine> lines;  // one for each row
  int64_t ascenders = 0;        // letters that reach above the x-height
  int64_t descenders = 0;
};

// Finds each row's baseline and heights, and from them the strip to read. What a row does not show itself,
// such as the depth of descenders where it has none, comes from the other rows.
LineShapes shape_lines(const std::vector<Row> &rows, const Warp &warp, bool has_signs = false);

// As in the double-height print of receipts. The network has too few steps for each such letter.
bool has_narrow_letters(const TextLine &line);

// For Chinese and Japanese, whose characters have no ascenders or descenders to leave room for.
void fit_strip_to_ink(TextLine &line);

// For scripts whose signs and tails reach any distance above and below the letters.
void fit_strip_to_signs(TextLine &line, const Writing &writing);

// Moves the ends of a line's strip along its baseline.
void set_ends(TextLine &line, int64_t left, int64_t right);

// Makes pieces of lines, so that neither a wide space nor a rule in it is read, and a stain in the margin can
// be judged apart from the text beside it.
std::vector<TextLine> split_at_wide_spaces(std::vector<TextLine> lines, bool has_signs);

// Above and below the baseline. The quantile `share` leaves out marks that touch the next line.
std::pair<double, double> reach_of_ink(const TextLine &line, double share);

}  // namespace gpuimg::layout
