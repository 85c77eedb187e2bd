#pragma once

#include "core/page_layout.hpp"
#include "ocr/layout/rows.hpp"

namespace gpuimg::layout {

// Marks the lines that start blocks and paragraphs. The rows, in reading order, are the lines' own.
void mark_paragraphs(const std::vector<Row> &rows, bool is_one_block, std::vector<TextLine> &lines);

}  // namespace gpuimg::layout
