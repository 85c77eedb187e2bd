// Whether a line of a table starts a row, or goes on with the cells of the row above.
#pragma once

namespace gpuimg::structure {

// A line, against the row so far.
struct LineMeasures {
  double step = 0;                // ems from the last line that is wholly above it
  bool has_rule = false;          // above it
  bool is_between_lines = false;  // it overlaps the line before, as the middle of a taller cell does
  bool leads_next_line = false;   // which overlaps it in that way
  bool is_in_header = false;
  bool ends_header = false;    // it is the first line after it
  bool is_under_span = false;  // its entries part what one entry above covers
  bool has_name = false;       // an entry in the first column
  bool row_has_name = false;
  bool row_has_values = false;  // entries in the other columns
  int entries = 0;
  // Of its entries:
  int stacked = 0;    // under one of the row's
  int numbers = 0;    // a number under a number
  int continued = 0;  // their wording goes on from the one above
  int wrapped = 0;    // their first word had no room at the end of the one above
  int fresh = 0;      // they neither go on from the one above nor lacked room there
  int asides = 0;     // numbers in brackets under numbers without
  bool name_is_continued = false;
  bool name_is_wrapped = false;
};

struct TableSpacing {
  bool has_ruled_rows = false;
  bool has_boxes = false;  // upright rules too
  double least_step = 0;   // ems
  double widest_wrap = 0;  // the step that parts lines of a cell from rows; 0 if they are spaced alike
};

enum class RowRule {
  // These start a row.
  rule,
  after_header,
  under_span,
  leads_next_line,
  new_numbers,
  wide_step,
  new_entries,
  // These do not.
  between_lines,
  header,
  between_rules,
  narrow_step,
  wording,
  wrapped,
};

constexpr bool starts_row(RowRule rule) {
  return rule < RowRule::between_lines;
}

// More numbers in the columns that have some, and nothing to say that they belong to those above.
constexpr bool has_new_numbers(const LineMeasures &line) {
  return line.numbers > 0 && !line.name_is_continued && (line.has_name || 2 * line.numbers >= line.entries);
}

// A name and more, all of which start anew.
constexpr bool is_full(const LineMeasures &line) {
  return line.has_name && line.stacked > 1 && line.continued == 0 &&
         (line.wrapped < line.stacked || line.stacked > 2);
}

constexpr RowRule row_rule(const LineMeasures &line, const TableSpacing &table) {
  constexpr double kWidestLeading = 1.75;  // ems
  constexpr double kWidestHeaderLeading = 1.6;
  constexpr double kOverLeastStep = 1.22;
  if (line.has_rule) {
    return RowRule::rule;
  }
  if (line.ends_header) {
    return RowRule::after_header;
  }
  if (line.is_under_span && (line.is_in_header || !table.has_ruled_rows)) {
    return RowRule::under_span;
  }
  if (line.is_in_header) {
    return line.step > kWidestHeaderLeading && line.stacked > 0 && !line.is_between_lines &&
                   line.continued < line.stacked && !table.has_boxes
               ? RowRule::wide_step
               : RowRule::header;
  }
  if (table.has_ruled_rows) {
    // Rules may part only groups of rows.
    if (!table.has_boxes && line.continued == 0 && line.asides == 0 &&
        (line.fresh > 1 || (line.fresh > 0 && !line.is_between_lines && line.step > kWidestLeading))) {
      return RowRule::new_entries;
    }
    if (line.asides == line.numbers) {
      return RowRule::between_rules;
    }
    const bool is_record = has_new_numbers(line) && line.has_name && line.row_has_name &&
                           (line.numbers > 1 || (is_full(line) && line.stacked > 2));
    return is_record || line.numbers > 2 ? RowRule::new_numbers : RowRule::between_rules;
  }
  if (line.leads_next_line && !line.is_between_lines && line.continued == 0 && line.row_has_values) {
    return RowRule::leads_next_line;
  }
  if (table.widest_wrap > 0 && line.step < table.widest_wrap && (line.numbers == 0 || !line.has_name) &&
      !(is_full(line) && line.stacked > 2)) {
    return RowRule::narrow_step;
  }
  if (has_new_numbers(line)) {
    return RowRule::new_numbers;
  }
  if (line.is_between_lines) {
    return RowRule::between_lines;
  }
  if (table.widest_wrap > 0 ? line.step >= table.widest_wrap
                            : line.step > kWidestLeading || line.step > kOverLeastStep * table.least_step) {
    return RowRule::wide_step;
  }
  if (line.has_name && line.row_has_name
          ? line.name_is_continued && (line.fresh == 0 || (line.fresh == 1 && line.name_is_wrapped))
          : line.continued > 0 && 2 * line.continued >= line.stacked) {
    return RowRule::wording;
  }
  const bool is_wrapped = !line.has_name && line.wrapped == line.entries && line.row_has_name;
  return is_wrapped ? RowRule::wrapped : RowRule::new_entries;
}

}  // namespace gpuimg::structure
