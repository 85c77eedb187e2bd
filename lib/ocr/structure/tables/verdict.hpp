// Whether text in rows and columns is a table.
#pragma once

#include "ocr/structure/tables/areas.hpp"
#include "ocr/structure/tables/grid.hpp"

namespace gpuimg::structure {

// Shares run from 0 to 1.
struct TableMeasures {
  Outline outline = Outline::none;
  int rows = 0;
  int full_rows = 0;  // with entries in two columns or more
  int columns = 0;
  int number_columns = 0;
  int long_columns = 0;  // whose lines have several words
  int tallest_row = 0;   // in lines
  bool has_ruled_rows = false;
  bool has_headings = false;  // words over most columns, and none such as "Page" over the last
  bool is_in_picture = false;
  double filled = 0;        // the share of cells with text
  double aligned = 0;       // of entries that line up with another in their column
  double confidence = 0;    // of the words, from 0 to 100
  double flowing = 0;       // of entries that start with a small letter amid a long column
  double markers = 0;       // of the first column's entries that are bullets or count the lines
  double page_numbers = 0;  // of the last column's entries that are whole numbers and do not fall
  double references = 0;    // of entries such as "Rome, 12, 34"
  double alphabetical =
      0;  // of entries that follow the one above in the alphabet, in the least sorted column of words
};

enum class TableRule {
  // No table:
  too_small,
  noise,
  drawing,
  prose,
  list,
  contents,
  index,
  scattered,
  // A table:
  grid,
  ruled,
  aligned,
};

constexpr bool is_table(TableRule rule) {
  return rule >= TableRule::grid;
}

constexpr TableRule table_rule(const TableMeasures &found) {
  constexpr double kLeastConfidence = 45;
  constexpr int kTallestRow = 14;
  const bool is_open = found.outline == Outline::none;
  const bool is_grid = found.outline == Outline::grid;
  // Two columns of words need more rows to be told from chance than numbers under headings do.
  const int least_rows = is_grid ? 1 : !is_open || (found.has_headings && found.number_columns > 1) ? 2 : 3;
  if (found.columns < 2 || found.rows < 2 || found.full_rows < least_rows) {
    return TableRule::too_small;
  }
  if (found.confidence < kLeastConfidence) {
    return TableRule::noise;
  }
  if (is_grid && (found.filled < 0.4 || found.full_rows < 2) &&
      !(found.has_headings && found.has_ruled_rows)) {
    return TableRule::drawing;
  }
  const bool has_only_text = found.long_columns + (found.markers > 0.7 ? 1 : 0) >= found.columns;
  if (is_grid ? found.tallest_row > kTallestRow && found.rows <= 3 && found.long_columns > 0
              : found.flowing > 0.4 && has_only_text && !found.has_ruled_rows) {
    return TableRule::prose;
  }
  if (is_grid && found.has_ruled_rows) {
    return TableRule::grid;
  }
  if (found.markers > 0.7 && found.columns == 2 && !found.has_headings) {
    return TableRule::list;
  }
  if (found.page_numbers > 0.75 && !found.has_headings && found.number_columns <= 2) {
    return TableRule::contents;
  }
  if (found.references > 0.4 || (found.alphabetical > 0.85 && !found.has_headings && is_open)) {
    return TableRule::index;
  }
  if (found.aligned < (is_open ? 0.7 : 0.5) || found.filled < (found.is_in_picture ? 0.7 : 0.35)) {
    return TableRule::scattered;
  }
  return is_open ? TableRule::aligned : TableRule::ruled;
}

TableMeasures measure_table(const LevelPage &page, const Grid &grid, const Table &table, Outline outline);

const char *rule_name(TableRule rule);

}  // namespace gpuimg::structure
