// A dash that stands alone in a table's cell, for a missing value.
#pragma once

#include "ocr/layout/rows.hpp"

namespace gpuimg::layout {

// Whether it is flat, and of a length that a hyphen or a dash has beside letters of this height.
bool has_shape_of_dash(const Rect &mark, double letter_height);

// Gives each of the `loose` pieces that is such a dash to the row at its level. It must have white all round,
// and stand in a column with the cells of other rows.
void attach_lone_dashes(const Fragments &page, const std::vector<int> &loose, std::vector<Row> &rows);

}  // namespace gpuimg::layout
