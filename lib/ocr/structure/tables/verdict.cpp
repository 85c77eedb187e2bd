#include "ocr/structure/tables/verdict.hpp"

#include <array>
#include <utility>

#include "ocr/structure/wording.hpp"

namespace gpuimg::structure {
namespace {

using Phrases = std::vector<const Phrase *>;

template <class Test>
double share_of(const Phrases &phrases, const Test &test) {
  const auto count =
      std::count_if(phrases.begin(), phrases.end(), [&](const Phrase *one) { return test(*one); });
  return static_cast<double>(count) / static_cast<double>(std::max<size_t>(phrases.size(), 1));
}

// Of the phrases after the first, against the one before.
template <class Test>
double share_of_steps(const Phrases &phrases, const Test &test) {
  double count = 0;
  for (size_t i = 1; i < phrases.size(); ++i) {
    count += test(*phrases[i - 1], *phrases[i]) ? 1 : 0;
  }
  return phrases.size() > 1 ? count / static_cast<double>(phrases.size() - 1) : 0;
}

int count_aligned(const Phrases &column, double em) {
  constexpr double kAligned = 0.45;  // ems
  constexpr size_t kReach = 4;       // entries up and down
  int count = 0;
  for (size_t i = 0; i < column.size(); ++i) {
    bool is_aligned = false;
    for (size_t k = i - std::min(i, kReach); k < std::min(column.size(), i + kReach + 1); ++k) {
      const Span &a = column[i]->x;
      const Span &b = column[k]->x;
      is_aligned = is_aligned || (k != i && std::min({std::abs(a.from - b.from), std::abs(a.to - b.to),
                                                      std::abs(a.middle() - b.middle())}) < kAligned * em);
    }
    count += is_aligned ? 1 : 0;
  }
  return count;
}

double share_level(const Grid &grid) {
  constexpr double kLevel = 0.17;  // ems
  double level = 0;
  double all = 0;
  std::vector<int> rows(grid.columns.size(), -1);  // of each column's last entry
  for (const GridLine &line : grid.lines) {
    for (const Entry &entry : line.entries) {
      if (std::exchange(rows[entry.first], line.row) == line.row) {
        continue;
      }
      level += std::any_of(line.entries.begin(), line.entries.end(),
                           [&](const Entry &other) {
                             return &other != &entry &&
                                    std::abs(other.phrase.y - entry.phrase.y) < kLevel * grid.em;
                           })
                   ? 1
                   : 0;
      ++all;
    }
  }
  return level / all;
}

bool is_reference(const Phrase &phrase) {
  const size_t comma = phrase.text.rfind(", ");
  if (comma == std::string::npos || count_letters(phrase.text) < 3) {
    return false;
  }
  const std::string_view last = std::string_view(phrase.text).substr(comma + 2);
  return is_number(last) && !is_year(last);
}

bool is_marked(const Phrase &phrase) {
  return !is_nil(phrase.text) &&
         marker_of(std::string_view(phrase.text).substr(0, phrase.text.find(' '))) != Marker::none;
}

bool is_scale(const Phrases &column) {
  constexpr size_t kLeastMarks = 4;
  std::vector<double> values;  // of their digits alone, since all have as many decimals
  for (const Phrase *phrase : column) {
    if (is_amount(*phrase)) {
      double &value = values.emplace_back();
      for (const char byte : phrase->text) {
        value = byte >= '0' && byte <= '9' ? 10 * value + (byte - '0') : value;
      }
    }
  }
  size_t even = 2;
  for (size_t i = 2; i < values.size(); ++i) {
    even += values[i] < values[i - 1] && values[i] - values[i - 1] == values[i - 1] - values[i - 2] ? 1 : 0;
  }
  return even >= kLeastMarks && 3 * even > 2 * values.size();
}

bool has_headings(const Grid &grid, const std::vector<Phrases> &columns) {
  const bool starts_with_spans = grid.lines[0].entries[0].first > 0 &&
                                 grid.lines[0].entries.size() + 1 < columns.size() && grid.rows.size() > 2;
  const int rows = grid.header_lines > 0 ? grid.lines[grid.header_lines - 1].row
                                         : grid.lines[0].row + (starts_with_spans ? 1 : 0);
  constexpr size_t kLongestHeading = 9;  // words
  int headed = 0;
  bool differs = grid.header_lines > 0;
  for (const Phrases &column : columns) {
    if (column.empty() || column[0]->y > grid.rows[std::min<size_t>(rows, grid.rows.size() - 1)].y.to) {
      continue;
    }
    const std::string letters = lower_case_letters(column[0]->text);
    const bool names_pages = letters.starts_with("pag") || letters.ends_with("page") || letters == "seite" ||
                             letters == "p" || letters == "pp" || letters == "стр" ||
                             letters.starts_with("页");
    if (&column == &columns.back() &&
        (names_pages || (page_number(column[0]->text) && !is_year(column[0]->text) && letters.size() != 1))) {
      return false;
    }
    if (&column == columns.data() && (is_amount(*column[0]) || is_marked(*column[0]))) {
      return false;
    }
    const bool is_plain = starts_with_small_letter(column[0]->text) &&
                          starts_with_small_letter(column.back()->text) &&
                          column[0]->is_bold == column.back()->is_bold;
    headed += (letters.empty() && !is_year(column[0]->text)) || is_amount(*column[0]) || is_plain ||
                      column[0]->words.size() > kLongestHeading || marker_of(column[0]->text) != Marker::none
                  ? 0
                  : 1;
    differs = differs || (column[0]->is_bold && !column.back()->is_bold) ||
              (!column[0]->is_number && column.back()->is_number);
  }
  return differs && (columns.size() == 2 ? headed == 2 : headed > std::ssize(columns) / 2);
}

bool is_next_number(const Phrase &upper, const Phrase &lower) {
  return page_number(upper.text) && !is_year(upper.text) &&
         page_number(lower.text) == page_number(upper.text).value_or(0) + 1;
}

double share_of_markers(const Phrases &column) {
  return std::max(share_of(column, [](const Phrase &one) { return marker_of(one.text) != Marker::none; }),
                  share_of_steps(column, is_next_number));
}

void measure_columns(const std::vector<Phrases> &columns, double em, TableMeasures &found) {
  constexpr size_t kSeveralWords = 4;
  constexpr size_t kLeastSorted = 6;
  Phrases all;
  Phrases long_entries;
  double alphabetical = HUGE_VAL;
  for (const Phrases &column : columns) {
    const bool has_numbers = share_of(column, [](const Phrase &one) { return one.is_number; }) >= 0.5;
    found.counting_columns += share_of_markers(column) > 0.6 ? 1 : 0;
    found.scale_columns += is_scale(column) ? 1 : 0;
    found.number_columns += has_numbers ? 1 : 0;
    if (share_of(column, [](const Phrase &one) { return one.words.size() >= kSeveralWords; }) > 0.5) {
      ++found.long_columns;
      long_entries.insert(long_entries.end(), column.begin(), column.end());
    }
    if (!has_numbers) {
      const auto is_sorted = [](const Phrase &a, const Phrase &b) {
        return lower_case_letters(a.text) < lower_case_letters(b.text);
      };
      alphabetical =
          std::min(alphabetical, column.size() < kLeastSorted ? 0 : share_of_steps(column, is_sorted));
    } else if (share_of(column, [](const Phrase &one) {
                 return one.text.find_first_of(".%$") != std::string::npos;
               }) > 0.5) {
      alphabetical = 0;  // amounts, which no index has
    }
    found.aligned += count_aligned(column, em);
    all.insert(all.end(), column.begin(), column.end());
  }
  found.aligned /= static_cast<double>(std::max<size_t>(all.size(), 1));
  found.alphabetical = alphabetical <= 1 ? alphabetical : 0;
  found.flowing =
      share_of(long_entries, [](const Phrase &one) { return starts_with_small_letter(one.text); });
  found.marked = share_of(all, is_marked);
  found.references = share_of(all, is_reference);
  found.small_starts = share_of(all, [](const Phrase &one) { return starts_with_small_letter(one.text); });
  found.prose = share_of(all, [](const Phrase &one) { return one.is_prose; });
  found.markers = share_of_markers(columns.front());
  Phrases pages;
  std::copy_if(columns.back().begin(), columns.back().end(), std::back_inserter(pages),
               [](const Phrase *one) { return page_number(one->text).has_value(); });
  const auto rises = [](const Phrase &a, const Phrase &b) {
    return page_number(a.text) <= page_number(b.text) || !a.is_number;
  };
  found.page_numbers = 3 * pages.size() > 2 * columns.back().size() ? share_of_steps(pages, rises) : 0;
}

}  // namespace

TableMeasures measure_table(const LevelPage &page, const Grid &grid, const Table &table, Outline outline) {
  TableMeasures found{.outline = outline,
                      .rows = table.rows,
                      .header_rows = table.header_rows,
                      .columns = table.columns,
                      .has_ruled_rows = grid.has_ruled_rows};
  std::vector<Phrases> columns(grid.columns.size());
  std::vector<int> lines(grid.rows.size());
  for (const GridLine &line : grid.lines) {
    found.tallest_row = std::max(found.tallest_row, ++lines[line.row]);
    for (const Entry &entry : line.entries) {
      if (entry.first == entry.last) {
        columns[entry.first].push_back(&entry.phrase);
      }
    }
  }
  std::vector<int> filled(grid.rows.size());
  std::vector<bool> is_named(grid.rows.size());
  double words = 0;
  for (const Cell &cell : table.cells) {
    found.full_rows += !cell.words.empty() && ++filled[cell.row] == 2 ? 1 : 0;
    found.filled += cell.words.empty() ? 0 : 1 / static_cast<double>(table.cells.size());
    const auto has_letters = [&](int word) { return count_letters(page.words[word].text()) > 1; };
    if (cell.column == 0 && std::any_of(cell.words.begin(), cell.words.end(), has_letters)) {
      std::fill_n(is_named.begin() + cell.row, cell.row_span, true);
    }
    for (const int word : cell.words) {
      found.confidence += page.words[word].source->confidence;
      found.letters += page.words[word].text().size() == 1 ? 1 : 0;
      found.has_words = found.has_words || count_letters(page.words[word].text()) > 2;
      ++words;
    }
  }
  for (int row = 0; row < table.rows; ++row) {
    const bool counts = filled[row] > 1 || found.full_rows == 0;
    found.names += counts && is_named[row] ? 1.0 / (found.full_rows > 0 ? found.full_rows : table.rows) : 0;
  }
  found.level = share_level(grid);
  found.letters /= std::max(words, 1.0);
  found.confidence /= std::max(words, 1.0);
  found.has_headings = has_headings(grid, columns);
  found.is_in_picture = std::any_of(page.pictures.begin(), page.pictures.end(), [&](const Area &picture) {
    return 2 * picture.shared(grid.area) > grid.area.size() && 2 * picture.size() < page.paper.size();
  });
  measure_columns(columns, grid.em, found);
  int rules = 0;
  for (const Column &column : grid.columns) {
    if (column.has_rule) {
      const Span at = Span{column.x.from, column.x.from}.grown(grid.em / 2);
      found.ruling += (ruled_share(page.upright_rules, at, grid.area.y) - found.ruling) / ++rules;
    }
  }
  return found;
}

const char *rule_name(TableRule rule) {
  constexpr std::array kNames = {"too small",
                                 "noise",
                                 "a drawing",
                                 "prose",
                                 "a list",
                                 "a contents page",
                                 "an index",
                                 "scattered words",
                                 "a table with a grid",
                                 "a table with rules",
                                 "an open table"};
  return kNames.at(static_cast<size_t>(rule));
}

}  // namespace gpuimg::structure
