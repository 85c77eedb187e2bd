// Whether text in rows and columns is a table.
#pragma once

#include "ocr/structure/tables/areas.hpp"
#include "ocr/structure/tables/grid.hpp"

namespace gpuimg::structure {

// Shares run from 0 to 1.
struct TableMeasures {
  Outline outline = Outline::none;
  int rows = 0;
  int header_rows = 0;
  int full_rows = 0;  // with entries in two columns or more
  int columns = 0;
  int number_columns = 0;
  int long_columns = 0;      // whose lines have several words
  int counting_columns = 0;  // of bullets, or of numbers that rise by one
  int scale_columns = 0;     // of numbers that fall in even steps, as up the side of a chart
  int tallest_row = 0;       // in lines
  bool has_ruled_rows = false;
  bool has_headings = false;  // words over most columns, and none such as "Page" over the last
  bool has_caption = false;   // that calls it a table
  bool has_words = false;     // any of three letters or more
  bool is_in_picture = false;
  double filled = 0;        // the share of cells with text
  double aligned = 0;       // of entries that line up with another in their column
  double confidence = 0;    // of the words, from 0 to 100
  double flowing = 0;       // of entries that start with a small letter amid a long column
  double small_starts = 0;  // of all entries
  double prose = 0;         // of entries that are lines of running text
  double names = 0;         // of the full rows, or else of all, that have words in their first column
  double level = 0;         // of cells whose first line shares its baseline with another entry
  double letters = 0;       // of words that are one character, as the labels of a drawing are
  double markers = 0;       // of the first column's entries that are bullets or count the lines
  double marked = 0;        // of all entries that are or start with a bullet or an item's number
  double ruling = 0;        // of the table's height that its upright rules run along, on average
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

// Running text in columns, in a frame, beside the numbers of its lines, or justified with wide gaps.
constexpr bool is_prose(const TableMeasures &found) {
  constexpr int kTallestRow = 14;
  if (found.has_ruled_rows) {
    return found.tallest_row > kTallestRow && found.rows <= 3 && found.long_columns > 0;
  }
  const bool has_only_text =
      found.long_columns > 0 && found.long_columns + found.counting_columns >= found.columns;
  // Long cells beside short ones, under a ruled header.
  if (found.outline != Outline::none && found.has_headings && found.columns > 2 && found.rows > 2 &&
      !has_only_text) {
    return false;
  }
  return found.prose > 0.5 ||
         (has_only_text && found.flowing > 0.4 && !(found.has_headings && found.outline != Outline::none)) ||
         (found.outline == Outline::none && found.number_columns == 0 && found.small_starts > 0.6 &&
          (found.aligned < 0.95 || found.columns == 2 || found.long_columns > 0) && !found.has_headings);
}

constexpr TableRule table_rule(const TableMeasures &found) {
  constexpr double kLeastConfidence = 45;
  const bool is_open = found.outline == Outline::none;
  const bool is_grid = found.outline == Outline::grid;
  // It may be blank, but for its headings or its rows' names.
  const bool is_form = is_grid && !found.is_in_picture && found.has_ruled_rows && found.ruling > 0.7 &&
                       (found.has_headings || (found.names > 0.8 && found.rows > 3 && found.full_rows == 0));
  // Two columns of words need more rows to be told from chance than numbers under headings do.
  const int least_rows = !is_open || (found.has_headings && found.number_columns > 1) ? 2 : 3;
  if (found.columns < 2 || found.rows < 2 || (found.full_rows < least_rows && !is_form) ||
      (found.rows == 2 && !is_grid && !found.has_caption && (found.columns == 2 || found.filled < 0.7))) {
    return TableRule::too_small;
  }
  if (found.confidence < kLeastConfidence && !found.has_caption) {
    return TableRule::noise;
  }
  if (found.has_caption && !is_open) {
    return is_grid ? TableRule::grid : TableRule::ruled;
  }
  const bool is_lettered =
      found.letters > 0.6 && !(found.has_words && found.has_headings) && found.filled < 0.9;
  const bool is_sketch = found.filled < 0.4 || (found.is_in_picture && found.ruling < 0.6);
  if (is_grid && ((is_sketch && !is_form) || is_lettered)) {
    return TableRule::drawing;
  }
  if (found.scale_columns > 0 && (found.filled < 0.8 || found.scale_columns == found.number_columns) &&
      !(found.has_headings && found.filled > 0.95)) {
    return TableRule::drawing;
  }
  if (is_prose(found)) {
    return TableRule::prose;
  }
  if ((!is_form && 4 * found.full_rows < found.rows) ||
      (found.header_rows > 3 && 2 * found.header_rows > found.rows)) {
    return TableRule::scattered;
  }
  if (is_grid && found.has_ruled_rows) {
    return TableRule::grid;
  }
  if (((found.markers > 0.6 &&
        (found.columns == 2 || (is_open && found.number_columns <= 1 && found.long_columns > 0))) ||
       found.marked > 0.4) &&
      !found.has_headings) {
    return TableRule::list;
  }
  if (found.page_numbers > 0.75 && !found.has_headings && found.number_columns <= 2) {
    return TableRule::contents;
  }
  if (found.references > 0.4 || (found.alphabetical > 0.85 && !found.has_headings && is_open)) {
    return TableRule::index;
  }
  // Such as the parts of fractions, the scales of a chart, or a question with its answers between two rules.
  const bool is_ragged = is_open ? found.rows < 4 || found.filled < 0.9 || found.aligned < 0.9 ||
                                       (found.columns == 2 && found.rows < 6)
                                 : found.columns < 4 && !found.has_ruled_rows &&
                                       (found.filled < 0.8 || found.small_starts > 0.2);
  const bool lacks_names = !is_grid && found.names < (found.filled < 0.55 ? 0.6 : 0.4);
  const bool is_unnamed =
      lacks_names && (found.has_headings ? is_open && found.filled < 0.55 && !found.has_caption : is_ragged);
  // Such as a sidebar, or two addresses.
  const bool is_unrelated = is_open && found.number_columns == 0 &&
                            (found.has_headings ? found.level < 0.5 || (found.long_columns == found.columns &&
                                                                        found.rows < 6 && !found.has_caption)
                                                : found.level < 0.6 || found.long_columns == found.columns ||
                                                      found.rows * found.columns < 8);
  if (is_unnamed || is_unrelated || (is_open && found.level < 0.45) ||
      found.aligned < (is_open ? 0.7 : 0.5) || found.filled < (found.is_in_picture ? 0.7 : 0.35)) {
    return TableRule::scattered;
  }
  return is_open ? TableRule::aligned : TableRule::ruled;
}

TableMeasures measure_table(const LevelPage &page, const Grid &grid, const Table &table, Outline outline);

const char *rule_name(TableRule rule);

}  // namespace gpuimg::structure
