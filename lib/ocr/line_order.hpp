#pragma once

#include <optional>

#include "ocr/layout/rect.hpp"
#include "ocr/recognition/page_text.hpp"

namespace gpuimg {

// Takes from a piece what lies to the right of x, if it has words on both sides.
std::optional<ReadLine> split_off(ReadLine &left, double x);

// Puts lines that were found later among those of a page: into the row that they stand in, or else below the
// line above them. Turned lines come last. Both lists are in reading order.
void insert_in_order(std::vector<ReadLine> found, std::vector<ReadLine> &lines);

// Where a column of amounts was read by itself, moves each behind the label to its left, or right, but not
// across a rule between columns of prose.
void rejoin_table_rows(std::vector<ReadLine> &lines, std::vector<layout::Rect> column_rules,
                       bool is_right_to_left);

}  // namespace gpuimg
