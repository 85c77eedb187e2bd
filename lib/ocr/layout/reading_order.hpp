#pragma once

#include "ocr/layout/rows.hpp"

namespace gpuimg::layout {

// Sorts rows from the top down, and where they stand in columns, and `by_columns` is set, column by column.
void sort_for_reading(std::vector<Row> &rows, const Fragments &page, bool by_columns);

}  // namespace gpuimg::layout
