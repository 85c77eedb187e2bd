#pragma once

#include <functional>

#include "ocr/structure/level_page.hpp"
#include "ocr/structure/structure.hpp"

namespace gpuimg::structure {

struct FoundTable {
  Area area;
  Table table;             // its cells have no texts yet
  std::vector<int> marks;  // leaders and stray marks, which are in no cell
};

// `log` hears of each place that was judged, and by which rule.
std::vector<FoundTable> find_tables(const LevelPage &page,
                                    const std::function<void(const std::string &)> &log);

}  // namespace gpuimg::structure
