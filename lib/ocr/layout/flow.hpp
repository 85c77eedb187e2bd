#pragma once

#include "ocr/layout/rows.hpp"

namespace gpuimg::layout {

// Sorting by columns cuts text that flows round a quotation or a caption into sections. This moves each
// stretch of such text up behind the row that it continues.
void follow_flow(std::vector<Row> &rows);

}  // namespace gpuimg::layout
