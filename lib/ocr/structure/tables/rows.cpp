#include <utility>

#include "ocr/structure/tables/grid.hpp"
#include "ocr/structure/tables/row_rules.hpp"
#include "ocr/structure/wording.hpp"

namespace gpuimg::structure {
namespace {

// In ems.
constexpr double kLeastStep = 1.15;  // a shorter one is to the middle of a taller cell
constexpr double kWidestWrap = 1.6;
constexpr double kLowestRow = 1;

constexpr int kMostLinesInRow = 8;
constexpr double kRowRule = 0.45;  // of the table's width; cells that span rows take the rest

// What a row has in one column.
struct Stack {
  const Entry *first = nullptr;
  const Entry *last = nullptr;
};

class RowFinder {
 public:
  RowFinder(const LevelPage &page, Grid &grid) : page_(page), grid_(grid), rules_(grid.lines.size()) {
    for (size_t i = 1; i < grid.lines.size(); ++i) {
      rules_[i] = rules_between(page, grid, grid.lines[i - 1], grid.lines[i]);
    }
  }

  void run() {
    const TableSpacing spacing = spacing_of(measure_lines({.least_step = HUGE_VAL}));
    const std::vector<LineMeasures> lines = measure_lines(spacing);
    grid_.has_ruled_rows = spacing.has_ruled_rows;
    grid_.rows = {{.y = grid_.area.y}};
    add_blank_rows(grid_.area.y.from, grid_.lines.front().y, true);
    grid_.lines.front().row = static_cast<int>(grid_.rows.size()) - 1;
    for (size_t i = 1; i < lines.size(); ++i) {
      const double above = grid_.lines[i - 1].y;
      const double y = grid_.lines[i].y;
      if (starts_row(row_rule(lines[i], spacing))) {
        start_row(lines[i].has_rule ? rules_[i].front().at : (above + y) / 2, lines[i].has_rule);
        add_blank_rows(grid_.rows.back().y.from, y, true);
      }
      grid_.lines[i].row = static_cast<int>(grid_.rows.size()) - 1;
    }
    add_blank_rows(grid_.lines.back().y, grid_.area.y.to, false);
  }

 private:
  void start_row(double y, bool has_rule) {
    grid_.rows.back().y.to = y;
    grid_.rows.push_back({{y, grid_.area.y.to}, has_rule});
  }

  // Rows of a form that have nothing in them yet. With `has_text_below`, the band that ends at `to` has some.
  void add_blank_rows(double from, double to, bool has_text_below) {
    if (!grid_.has_ruled_rows || !grid_.columns.back().has_rule) {
      return;
    }
    const double x = grid_.columns.back().x.from;
    for (const Rule &rule : rules_at(page_.level_rules, {from, to})) {
      const Span band = has_text_below ? Span{grid_.rows.back().y.from, rule.at} : Span{rule.at, to};
      if (band.length() > kLowestRow * grid_.em &&
          rule.at - grid_.rows.back().y.from > kLowestRow * grid_.em &&
          rule.along.overlap(grid_.area.x) > grid_.area.x.length() / 2 &&
          ruled_share(page_.upright_rules, Span{x, x}.grown(grid_.em / 2), band) > 0.7) {
        start_row(rule.at, true);
      }
    }
  }

  void compare(const Entry &entry, const Stack &stack, LineMeasures &line) const {
    constexpr double kNarrowestWrap = 4;  // ems
    const Phrase &lower = entry.phrase;
    const Phrase &upper = stack.last->phrase;
    const bool is_aside = lower.text.starts_with('(') && !stack.first->phrase.text.starts_with('(') &&
                          (!upper.is_number || !line.has_name);
    const double room = grid_.columns[entry.first].text.length() - upper.x.length();
    const bool is_wrapped = !lower.is_number && !lower.words.empty() &&
                            upper.x.length() > kNarrowestWrap * grid_.em &&
                            room < page_.words[lower.words.front()].ink.x.length() + grid_.em / 4;
    const bool is_small =
        starts_with_small_letter(lower.text) && lower.text.find(" =") > 3 &&
        (!starts_with_small_letter(stack.first->phrase.text) || (line.entries == 1 && is_wrapped));
    const bool is_continued = is_aside || is_small || ends_unfinished(upper.text);
    const auto is_value = [](const Phrase &phrase) { return phrase.is_number || is_nil(phrase.text); };
    ++line.stacked;
    line.numbers += is_value(lower) && is_value(upper) && !is_continued ? 1 : 0;
    line.asides += is_value(lower) && is_value(upper) && !is_continued && lower.text.starts_with('(') &&
                           !upper.text.ends_with(')')
                       ? 1
                       : 0;
    line.fresh += is_continued || is_wrapped ? 0 : 1;
    line.continued += is_continued ? 1 : 0;
    line.wrapped += is_wrapped ? 1 : 0;
    if (entry.first == 0) {
      line.name_is_continued = is_continued;
      line.name_is_wrapped = is_wrapped;
    }
  }

  [[nodiscard]] LineMeasures measure(int index, const std::vector<Stack> &row) const {
    const GridLine &line = grid_.lines[index];
    int above = index - 1;
    while (above > 0 && line.y - grid_.lines[above].y < kLeastLeading * grid_.em) {
      --above;
    }
    LineMeasures measures{
        .step = (line.y - grid_.lines[above].y) / grid_.em,
        .has_rule = !rules_[index].empty(),
        .is_between_lines = line.y - grid_.lines[index - 1].y < kLeastLeading * grid_.em,
        .leads_next_line = index + 1 < std::ssize(grid_.lines) &&
                           grid_.lines[index + 1].y - line.y < kLeastLeading * grid_.em,
        .is_in_header = index < grid_.header_lines,
        .ends_header = index == grid_.header_lines,
        .has_name = line.entries[0].first == 0,
        .row_has_name = row[0].last != nullptr,
        .row_has_values = std::any_of(
            row.begin() + 1, row.end(), [](const Stack &one) { return one.last != nullptr; }),
        .entries = static_cast<int>(line.entries.size())};
    for (const Entry &entry : line.entries) {
      if (row[entry.first].last != nullptr) {
        compare(entry, row[entry.first], measures);
        measures.is_under_span =
            measures.is_under_span ||
            (&entry != line.entries.data() && row[(&entry)[-1].first].last == row[entry.first].last);
      }
    }
    if ((measures.name_is_continued || line.entries[0].phrase.words.empty()) &&
        2 * measures.asides > measures.numbers) {
      measures.continued += std::exchange(measures.numbers, 0);
    }
    // A name that goes on beside new numbers is a row's only if the row has none yet.
    measures.name_is_continued = measures.name_is_continued && measures.numbers == 0;
    return measures;
  }

  // Each line against the row that `spacing` gives it.
  [[nodiscard]] std::vector<LineMeasures> measure_lines(const TableSpacing &spacing) const {
    std::vector<LineMeasures> lines;
    std::vector<Stack> row(grid_.columns.size());
    for (int i = 0; i < std::ssize(grid_.lines); ++i) {
      lines.push_back(i > 0 ? measure(i, row) : LineMeasures());
      if (starts_row(row_rule(lines.back(), spacing))) {
        std::fill(row.begin(), row.end(), Stack());
      }
      for (const Entry &entry : grid_.lines[i].entries) {
        for (int column = entry.first; column <= entry.last; ++column) {
          row[column] = {row[column].first != nullptr ? row[column].first : &entry, &entry};
        }
      }
    }
    return lines;
  }

  // Lines of one cell stand closer than rows do, if the steps fall in two groups and no new numbers come
  // after a narrow one.
  static double widest_wrap(std::vector<LineMeasures> lines) {
    constexpr double kLeastJump = 1.09;
    constexpr double kLeastRatio = 1.14;  // of the wide steps to the narrow ones' mean
    std::sort(lines.begin(), lines.end(),
              [](const LineMeasures &a, const LineMeasures &b) { return a.step < b.step; });
    double sum = 0;
    int records = 0;
    for (int i = 0; i + 1 < std::ssize(lines) && lines[i].step < kWidestWrap; ++i) {
      const LineMeasures &line = lines[i];
      sum += line.step;

      records += is_full(line) || has_new_numbers(line) ? 1 : 0;
      if (lines[i + 1].step > kLeastJump * line.step && lines[i + 1].step > kLeastRatio * sum / (i + 1)) {
        return 4 * records <= i ? (line.step + lines[i + 1].step) / 2 : 0;
      }
    }
    return 0;
  }

  [[nodiscard]] TableSpacing spacing_of(const std::vector<LineMeasures> &lines) const {
    TableSpacing spacing{.has_boxes = grid_.columns.back().has_rule, .least_step = HUGE_VAL};
    std::vector<LineMeasures> body;
    int ruled = 0;
    int records = 0;
    int band = 0;  // lines since the last rule
    int tallest_band = 0;
    for (size_t i = 1; i < lines.size(); ++i) {
      const LineMeasures &line = lines[i];
      band = line.has_rule ? 1 : band + 1;
      tallest_band = std::max(tallest_band, band);
      const Span between{grid_.lines[i - 1].y, grid_.lines[i].y};
      ruled += line.has_rule && !line.is_in_header &&
                       ruled_share(page_.level_rules, between, grid_.area.x) > kRowRule
                   ? 1
                   : 0;
      if (!line.has_rule && !line.is_in_header && !line.ends_header && !line.is_between_lines) {
        records += line.has_name && line.stacked > 1 && line.continued == 0 ? 1 : 0;
        records += !line.has_name && line.numbers > 1 ? 1 : 0;
        spacing.least_step = std::min(spacing.least_step, std::max(line.step, kLeastStep));
        body.push_back(line);
        body.back().step = std::max(line.step, kLeastStep);
      }
    }
    spacing.has_ruled_rows =
        ruled > records && (ruled > 2 || (records == 0 && ((ruled > 1 && tallest_band <= kMostLinesInRow) ||
                                                           grid_.columns.back().has_rule)));
    spacing.widest_wrap = widest_wrap(std::move(body));
    return spacing;
  }

  const LevelPage &page_;
  Grid &grid_;
  std::vector<std::vector<Rule>> rules_;  // above each line
};

}  // namespace

std::vector<Rule> rules_between(const LevelPage &page, const Grid &grid, const GridLine &upper,
                                const GridLine &lower) {
  constexpr double kUnderline = 0.72;  // ems under the middle of its words
  constexpr double kBeyondWords = 0.6;
  std::vector<Rule> rules;
  for (const Rule &rule : rules_at(page.level_rules, {upper.y, lower.y})) {
    const bool is_underline =
        rule.at - upper.y < kUnderline * grid.em &&
        std::any_of(upper.entries.begin(), upper.entries.end(), [&](const Entry &entry) {
          const Span words = entry.phrase.x.grown(kBeyondWords * grid.em);
          return words.holds(rule.along.from) && words.holds(rule.along.to);
        });
    if (!is_underline && std::any_of(grid.columns.begin(), grid.columns.end(), [&](const Column &column) {
          return rule.along.overlap(column.text) > 0.8 * column.text.length();
        })) {
      rules.push_back(rule);
    }
  }
  return rules;
}

void find_rows(const LevelPage &page, Grid &grid) {
  RowFinder(page, grid).run();
}

}  // namespace gpuimg::structure
