// A caption or a pull quote that stands across a gutter, with the columns' lines shortened beside it.
#pragma once

#include "ocr/layout/rows.hpp"

namespace gpuimg::layout {

// Cuts the links between such a line and the lines beside it. `gutters` are the x at which columns begin.
void cut_beside_insets(const Fragments &page, const std::vector<int> &gutters, Links &links);

// Takes their rows out, so that the columns can be sorted as if they were not there.
std::vector<Row> lift_insets(std::vector<Row> &rows);

// Puts them behind the last of the columns that they stand in.
void put_back_insets(std::vector<Row> insets, std::vector<Row> &rows);

}  // namespace gpuimg::layout
