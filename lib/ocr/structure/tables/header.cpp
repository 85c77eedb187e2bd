#include "ocr/structure/tables/grid.hpp"
#include "ocr/structure/wording.hpp"

namespace gpuimg::structure {
namespace {

constexpr int kMostHeaderLines = 9;

constexpr double kFullRule = 0.93;  // of the table's width

bool has_name(const GridLine &line) {
  return line.entries.front().first == 0;
}

int count_amounts(const GridLine &line) {
  return static_cast<int>(std::count_if(line.entries.begin(), line.entries.end(), [](const Entry &entry) {
    return entry.first > 0 && is_amount(entry.phrase) && !entry.phrase.text.starts_with('(');
  }));
}

bool is_ruled_below(const LevelPage &page, const Grid &grid, int line) {
  const Span text{grid.columns.front().text.from, grid.columns.back().text.to};
  const Span between{grid.lines[line].y, grid.lines[line + 1].y};
  return ruled_share(page.level_rules, between, text) > kFullRule &&
         ruled_share(page.level_rules, between, grid.columns.front().text) > 0.5;
}

// The lines above the first rule across the table, or else above its first amounts.
int count_header_lines(const LevelPage &page, const Grid &grid) {
  const auto lines = static_cast<int>(grid.lines.size());
  const int most = std::min(lines - 1, kMostHeaderLines);
  int first_amounts = -1;
  int lines_of_amounts = 0;
  size_t most_entries = 0;
  for (int i = 0; i <= most && lines_of_amounts < 2; ++i) {
    const GridLine &line = grid.lines[i];
    if (count_amounts(line) > 0 && has_name(line)) {
      first_amounts = first_amounts < 0 ? i : first_amounts;
      ++lines_of_amounts;
    }
    // A title or a row of spanning headings may have a rule of its own.
    most_entries = std::max(most_entries, line.entries.size());
    const bool has_more = i < most && 2 * most_entries <= grid.columns.size() &&
                          grid.lines[i + 1].entries.size() > most_entries &&
                          count_amounts(grid.lines[i + 1]) == 0;
    if (i < most && lines_of_amounts < 2 && is_ruled_below(page, grid, i) && !has_more) {
      // Many named lines above it are rows, and the rule is that of a total.
      const auto named = std::count_if(grid.lines.begin(), grid.lines.begin() + i + 1, has_name);
      if (named <= 3 || 2 * i < lines) {
        return i + 1;
      }
    }
  }
  int count = 0;
  for (int i = 0, named = 0; i < first_amounts; ++i) {
    const GridLine &line = grid.lines[i];
    const bool goes_on =
        starts_with_small_letter(line.entries[0].phrase.text) || line.entries[0].phrase.text.starts_with('(');
    named += has_name(line) && !goes_on ? 1 : 0;
    const bool is_in_first_row = grid.lines[first_amounts].y - line.y < kLeastLeading * grid.em;
    if (named > 1 || count_amounts(line) > 1 || is_in_first_row) {
      break;
    }
    count =
        line.entries.back().last > 0 ||
                (count == i && i > 0 && (goes_on || line.y - grid.lines[i - 1].y < kLeastLeading * grid.em))
            ? i + 1
            : count;
  }
  return count <= 2 || 2 * count <= lines ? count : 0;
}

bool has_rule_at(const LevelPage &page, const Grid &grid, const GridLine &line, int parting) {
  const double x = grid.columns[parting].x.from;
  return ruled_share(page.upright_rules, Span{x, x}.grown(grid.em / 2),
                     Span{line.y, line.y}.grown(grid.em / 4)) > 0.5;
}

// The columns that an entry may take: up to its neighbours, and to the upright rules beside it.
std::pair<int, int> room_of(const LevelPage &page, const Grid &grid, const GridLine &line,
                            const Entry &entry) {
  const auto is_open = [&](int column, int parting) {
    // A cell of two lines may stand half a line above and below this one.
    const auto takes = [&](const GridLine &other) {
      return std::abs(other.y - line.y) < kLeastLeading * grid.em && other.entry_at(column) != nullptr;
    };
    return std::none_of(grid.lines.begin(), grid.lines.end(), takes) &&
           !has_rule_at(page, grid, line, parting);
  };
  int first = entry.first;
  int last = entry.last;
  while (first > 1 && is_open(first - 1, first)) {
    --first;
  }
  while (last + 1 < std::ssize(grid.columns) && is_open(last + 1, last + 1)) {
    ++last;
  }
  return {first, last};
}

// To the columns that a short rule under it marks.
bool widen_to_rule(const Grid &grid, const GridLine &line, const std::vector<Rule> &rules, Entry &entry) {
  for (const Rule &rule : rules) {
    const auto is_over = [&](const Entry &one) { return rule.along.holds(one.phrase.x.middle()); };
    if (!is_over(entry) || std::count_if(line.entries.begin(), line.entries.end(), is_over) > 1 ||
        (entry.first > 0 && rule.along.holds(grid.columns[0].text.middle()))) {
      continue;
    }
    for (int column = 0; column < std::ssize(grid.columns); ++column) {
      if (rule.along.holds(grid.columns[column].text.middle())) {
        entry.first = std::min(entry.first, column);
        entry.last = std::max(entry.last, column);
      }
    }
    return true;
  }
  return false;
}

// To the columns over whose middle it stands, unless it lines up with the heading under it as the first line
// of a cell does.
void widen_to_middle(const Grid &grid, const GridLine &below, bool is_own_row, std::pair<int, int> room,
                     Entry &entry) {
  constexpr double kAligned = 0.4;  // ems
  constexpr double kCentred = 1.5;
  const Span &x = entry.phrase.x;
  const auto lines_up = [&](const Span &other) {
    return std::min({std::abs(other.from - x.from), std::abs(other.to - x.to),
                     std::abs(other.middle() - x.middle())}) < kAligned * grid.em;
  };
  const Entry *under = below.entry_at(entry.first);
  if (entry.first == entry.last && (under == nullptr || (lines_up(under->phrase.x) && !is_own_row))) {
    return;
  }
  const auto offset = [&](int first, int last) {
    const Column &left = grid.columns[first];
    const Column &right = grid.columns[last];
    return std::min(std::abs(Span{left.text.from, right.text.to}.middle() - x.middle()),
                    std::abs(Span{left.x.from, right.x.to}.middle() - x.middle()));
  };
  const Entry was = entry;
  // In a row of its own it takes as many columns as it can, and otherwise as few.
  const double bias = (is_own_row ? 0.4 : -1) * kAligned * grid.em;
  double best = is_own_row && was.first == was.last
                    ? kCentred * grid.em
                    : std::min(offset(was.first, was.last) + bias, kCentred * grid.em);
  for (int first = was.first; first >= room.first; --first) {
    for (int last = was.last; last <= room.second; ++last) {
      if (last > first && offset(first, last) < best) {
        best = offset(first, last) + bias;
        entry.first = first;
        entry.last = last;
      }
    }
  }
}

// A spanning heading that lies within one column tells nothing of that column's text.
void measure_columns_from(int first_line, Grid &grid) {
  std::vector<Span> texts(grid.columns.size());
  for (const GridLine &line : std::span(grid.lines).subspan(first_line)) {
    for (const Entry &entry : line.entries) {
      texts[entry.first].include(entry.first == entry.last ? entry.phrase.x : Span());
    }
  }
  for (size_t i = 0; i < texts.size(); ++i) {
    grid.columns[i].text = texts[i].length() > 0 ? texts[i] : grid.columns[i].text;
  }
}

// `last` is the header's last line.
void widen_line(const LevelPage &page, Grid &grid, int index, int last) {
  constexpr double kWidestWrap = 1.38;  // ems
  constexpr double kNearRule = 2.2;
  GridLine &line = grid.lines[index];
  const GridLine &below = grid.lines[index + 1];
  std::vector<Rule> rules = rules_between(page, grid, line, below);
  if (index + 2 <= last && grid.lines[index + 2].y - line.y < kNearRule * grid.em && rules.empty()) {
    rules = rules_between(page, grid, below, grid.lines[index + 2]);
  }
  std::vector<Entry *> others;
  for (Entry &entry : line.entries) {
    const auto [first, end] = room_of(page, grid, line, entry);
    if ((first < end || first == 0) && !widen_to_rule(grid, line, rules, entry) && entry.first > 0) {
      others.push_back(&entry);
    }
  }
  const bool is_own_row = index < grid.header_lines && line.entries.size() < below.entries.size() &&
                          (below.y - line.y > kWidestWrap * grid.em ||
                           std::any_of(line.entries.begin(), line.entries.end(),
                                       [](const Entry &entry) { return entry.last > entry.first; })) &&
                          !has_name(line);
  for (Entry *entry : others) {
    widen_to_middle(grid, below, is_own_row, room_of(page, grid, line, *entry), *entry);
  }
}

}  // namespace

bool is_amount(const Phrase &phrase) {
  return phrase.is_number && !phrase.words.empty() && !is_year(phrase.text);
}

void find_header(const LevelPage &page, Grid &grid) {
  grid.header_lines = count_header_lines(page, grid);
  // Without a header that is set off, the first line may still span.
  const int last =
      grid.header_lines > 0 ? grid.header_lines - 1 : std::min(static_cast<int>(grid.lines.size()) - 1, 1);
  measure_columns_from(last, grid);
  for (int i = last - 1; i >= 0; --i) {
    widen_line(page, grid, i, last);
  }
  // The title of a section may stand over the columns of values.
  for (size_t i = last + 1; i + 1 < grid.lines.size(); ++i) {
    Entry &entry = grid.lines[i].entries[0];
    if (grid.lines[i].entries.size() == 1 && entry.first > 0 && entry.last > entry.first) {
      widen_to_middle(grid, grid.lines[i + 1], true, room_of(page, grid, grid.lines[i], entry), entry);
    }
  }
}

}  // namespace gpuimg::structure
