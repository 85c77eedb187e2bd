#pragma once

#include <vector>

#include "ocr/layout/links.hpp"

namespace gpuimg::layout {

// The pieces that are long, upright rules with prose on both sides. They part columns also where those hold
// sums, lists or tables.
std::vector<const Piece *> find_column_rules(const Fragments &page, const Links &links);

}  // namespace gpuimg::layout
