// Whether the white beside a margin parts two columns, or only the cells of a table or a list.
#pragma once

#include <cstdint>

namespace gpuimg::layout {

// Lengths are in letter heights.
struct MarginMeasures {
  int rows = 0;      // lines that start at the margin
  double width = 0;  // of the white, where it is narrow
  // How far text usually runs from the white, on the side where it is shorter and on the other.
  double shorter_text = 0;
  double longer_text = 0;
  // The same, up to the first gap that is wider than a space.
  double shorter_entry = 0;
  double longer_entry = 0;
  int rows_beside = 0;           // that have a word to their left
  int rows_astray = 0;           // of those, with that word on another baseline or in another size
  bool is_under_gutter = false;  // in line with a gutter elsewhere on the page
};

enum class GutterRule { none, prose, rest_of_gutter, index, short_list, notes };

constexpr double kWideGutter = 4;
constexpr double kProseWidth = 14;
constexpr double kEntryWidth = 5;  // what is narrower is a number or a mark

inline GutterRule gutter_rule(const MarginMeasures &margin) {
  constexpr double kUnlikeEntries = 1.6;
  const bool is_wide = margin.width >= kWideGutter;
  // Wide white also parts a table's labels from its columns of amounts, which are short entries.
  const bool is_prose =
      margin.shorter_text >= kProseWidth && margin.shorter_entry >= (is_wide ? 2 : 1) * kEntryWidth;
  // The narrower the white, the more rows it takes to tell it from spaces that happen to line up.
  if (is_prose && margin.rows >= (is_wide ? 3 : margin.width >= 2 ? 5 : 7)) {
    return GutterRule::prose;
  }
  if (is_prose && margin.rows >= 2 && margin.is_under_gutter) {
    return GutterRule::rest_of_gutter;
  }
  const bool are_alike = margin.longer_entry <= kUnlikeEntries * margin.shorter_entry;
  if (are_alike && is_wide && margin.rows >= 6 && margin.shorter_entry >= 2 * kEntryWidth) {
    return GutterRule::index;
  }
  if (are_alike && margin.rows >= 3 && margin.shorter_entry >= kEntryWidth &&
      margin.width >= margin.longer_text) {
    return GutterRule::short_list;
  }
  // Notes in the margin, captions and quotations do not keep to the baselines or the size of the text.
  if (margin.rows >= 3 && margin.rows_astray >= 2 && 5 * margin.rows_astray >= 2 * margin.rows_beside) {
    return GutterRule::notes;
  }
  return GutterRule::none;
}

// Rows that stand side by side, and were not linked.
struct SectionMeasures {
  int64_t columns = 0;
  int64_t narrow_columns = 0;  // too narrow for prose
  int64_t number_columns = 0;  // of those, too narrow for an entry of a list
  bool has_gutter = false;     // of prose or of lists
};

inline bool is_table(const SectionMeasures &section) {
  return !section.has_gutter && section.columns - section.narrow_columns <= 1 &&
         (section.narrow_columns >= 3 || section.number_columns > 0);
}

}  // namespace gpuimg::layout
