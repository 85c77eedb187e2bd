// The steps from the lines in a table's area to its cells: columns, header, rows, cells.
#pragma once

#include "ocr/structure/structure.hpp"
#include "ocr/structure/tables/phrases.hpp"

namespace gpuimg::structure {

struct Entry {
  Phrase phrase;
  int first = 0;  // the columns that it covers
  int last = 0;
};

struct GridLine {
  std::vector<Entry> entries;  // from left to right
  double y = 0;
  int row = 0;

  // Null if none covers it.
  [[nodiscard]] const Entry *entry_at(int column) const {
    const auto found = std::find_if(entries.begin(), entries.end(), [&](const Entry &entry) {
      return entry.first <= column && column <= entry.last;
    });
    return found != entries.end() ? &*found : nullptr;
  }
};

struct Column {
  Span x;                 // up to its neighbours
  Span text;              // of the entries that are in no other column
  bool has_rule = false;  // on its left
};

struct Row {
  Span y;
  bool has_rule = false;  // above it, along some column
};

struct Grid {
  Area area;
  double em = 0;
  std::vector<GridLine> lines;
  std::vector<Column> columns;
  int header_lines = 0;  // 0 if they are not set off
  std::vector<Row> rows;
  bool has_ruled_rows = false;  // rules part most of them
};

// The white that runs down between the entries of `lines`, from left to right.
std::vector<Span> find_gutters(const std::vector<PhraseLine> &lines);

// Gives a grid without rows.
Grid find_columns(const LevelPage &page, const std::vector<PhraseLine> &lines, const Area &area);

// Sets `header_lines`, and widens the entries that head several columns.
void find_header(const LevelPage &page, Grid &grid);

void find_rows(const LevelPage &page, Grid &grid);

// The rules between two heights that part rows, and so are no underlines.
std::vector<Rule> rules_between(const LevelPage &page, const Grid &grid, const GridLine &upper,
                                const GridLine &lower);

// A number, but no year, which may as well head a column.
bool is_amount(const Phrase &phrase);

// The cells have their words and boxes, but no texts yet. `others` are words in the area that are in no
// phrase. With `extends_names`, titles of sections and names of groups span what they head.
Table make_cells(const LevelPage &page, const Grid &grid, const std::vector<int> &others, bool extends_names);

}  // namespace gpuimg::structure
