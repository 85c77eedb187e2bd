#include <utility>

#include "core/quantile.hpp"
#include "ocr/structure/tables/grid.hpp"

namespace gpuimg::structure {
namespace {

// In ems.
constexpr double kNarrowestGutter = 0.25;
constexpr double kNarrowestColumn = 0.9;
constexpr double kWidestSpace = 0.42;  // a gap in a phrase that is wider may be a gutter

constexpr double kLeastRule = 0.12;  // of the table's height, for one that parts no words

struct Parting {
  Span white;
  bool is_rule = false;
};

int count_parted(const std::vector<PhraseLine> &lines, const Span &left, const Span &right) {
  return static_cast<int>(std::count_if(lines.begin(), lines.end(), [&](const PhraseLine &line) {
    const auto has = [&](const Span &side) {
      return std::any_of(line.begin(), line.end(),
                         [&](const Phrase &one) { return side.holds(one.x.middle()); });
    };
    return has(left) && has(right);
  }));
}

// The upright rules that run between words, or down much of the table. The two sides of a double rule are
// one.
std::vector<Parting> find_ruled_partings(const LevelPage &page, const std::vector<PhraseLine> &lines,
                                         const Area &area, double em) {
  std::vector<Parting> partings;
  for (const Rule &rule : rules_at(page.upright_rules, area.x.grown(-kNarrowestColumn * em))) {
    if (rule.along.overlap(area.y) < em) {
      continue;
    }
    const auto has_text = [&](const Span &between) { return count_parted(lines, between, between) > 0; };
    if (!partings.empty() && rule.at - partings.back().white.to < kNarrowestColumn * em &&
        !has_text({partings.back().white.to, rule.at})) {
      partings.back().white.to = rule.at;
    } else {
      partings.push_back({{rule.at, rule.at}, true});
    }
  }
  std::erase_if(partings, [&](const Parting &parting) {
    const double share = ruled_share(page.upright_rules, parting.white, area.y);
    int crossing = 0;
    int beside = 0;
    for (const PhraseLine &line : lines) {
      const bool crosses = std::any_of(line.begin(), line.end(), [&](const Phrase &one) {
        return one.x.grown(-em / 4).holds(parting.white.middle());
      });
      const Span height = Span{line[0].y, line[0].y}.grown(em / 4);
      crossing += crosses ? 1 : 0;
      beside += !crosses && ruled_share(page.upright_rules, parting.white, height) > 0.5 ? 1 : 0;
    }
    return crossing > beside || (beside == 0 && share < kLeastRule) || (beside < 2 && crossing > 0);
  });
  return partings;
}

// Between two rules, white parts columns only if it is wide and most lines keep to it.
bool parts_ruled_column(const std::vector<PhraseLine> &lines, const Span &column, const Span &white,
                        double em) {
  constexpr double kLeastShare = 0.55;
  constexpr int kLeastLines = 3;
  const int parted = count_parted(lines, {column.from, white.middle()}, {white.middle(), column.to});
  return parted >= kLeastLines && parted >= kLeastShare * count_parted(lines, column, column) &&
         white.length() > 0.6 * em;
}

std::vector<Parting> find_partings(const LevelPage &page, const std::vector<PhraseLine> &lines,
                                   const Area &area, double em) {
  const std::vector<Parting> rules = find_ruled_partings(page, lines, area, em);
  const std::vector<Span> gutters = find_gutters(lines);
  const bool is_ruled = !rules.empty() && 3 * rules.size() > gutters.size();
  std::vector<Parting> partings = rules;
  for (const Span &white : gutters) {
    Span column = area.x;
    bool has_rule = false;
    for (const Parting &rule : rules) {
      has_rule = has_rule || rule.white.overlap(white.grown(em / 4)) >= 0;
      column = rule.white.to < white.from ? Span{rule.white.to, column.to}
                                          : Span{column.from, std::min(column.to, rule.white.from)};
    }
    if (!has_rule && (!is_ruled || parts_ruled_column(lines, column, white, em))) {
      partings.push_back({white});
    }
  }
  std::sort(partings.begin(), partings.end(),
            [](const Parting &a, const Parting &b) { return a.white.from < b.white.from; });
  return partings;
}

// A heading on the left and its numbers on the right make two columns that no line has both of. A stray word
// makes one of its own.
void drop_false_partings(const std::vector<PhraseLine> &lines, const Area &area, double em,
                         std::vector<Parting> &partings) {
  constexpr double kStray = 1.5;  // ems from its neighbour
  for (;;) {
    auto worst = partings.end();
    for (auto one = partings.begin(); one != partings.end(); ++one) {
      const Span left{one == partings.begin() ? area.x.from : one[-1].white.middle(), one->white.middle()};
      const Span right{left.to, one + 1 == partings.end() ? area.x.to : one[1].white.middle()};
      const auto is_stray = [&](const Span &side) {
        return lines.size() > 3 && one->white.length() < kStray * em &&
               count_parted(lines, side, side) == 1 && count_parted({lines[0]}, side, side) == 0;
      };
      if (!one->is_rule && (worst == partings.end() || one->white.length() < worst->white.length()) &&
          (count_parted(lines, left, right) == 0 || is_stray(left) || is_stray(right))) {
        worst = one;
      }
    }
    if (worst == partings.end()) {
      return;
    }
    partings.erase(worst);
  }
}

// Entries of two columns may come as close as two words.
void split_at(const LevelPage &page, const std::vector<Parting> &partings, const Phrase &phrase,
              PhraseLine &parts) {
  std::vector<int> words;
  for (const int index : phrase.words) {
    const Word &word = page.words[index];
    if (!words.empty()) {
      const Word &last = page.words[words.back()];
      const Span gap{last.ink.x.to, word.ink.x.from};
      const double least = last.is_number && word.is_number ? 0 : kWidestSpace * phrase.em;
      if (gap.length() > least && std::any_of(partings.begin(), partings.end(), [&](const Parting &parting) {
            return parting.white.overlap(gap) >= std::min(parting.white.length(), gap.length()) / 2 &&
                   parting.white.length() < gap.length() + 2 * phrase.em;
          })) {
        parts.push_back(phrase_of(page, std::exchange(words, {})));
      }
    }
    words.push_back(index);
  }
  parts.push_back(words.size() == phrase.words.size() ? phrase : phrase_of(page, std::move(words)));
}

Entry entry_of(Phrase phrase, const std::vector<Parting> &partings) {
  int first = 0;
  int last = 0;
  int middle = 0;
  for (const Parting &parting : partings) {
    const Span white = parting.white.grown(phrase.em / 3);
    first += phrase.x.from >= white.from ? 1 : 0;
    last += phrase.x.to > white.to ? 1 : 0;
    middle += phrase.x.middle() > white.middle() ? 1 : 0;
  }
  return {std::move(phrase), first <= last ? first : middle, first <= last ? last : middle};
}

}  // namespace

// A gutter is a valley in the number of lines that have text at each x.
std::vector<Span> find_gutters(const std::vector<PhraseLine> &lines) {
  std::vector<std::pair<double, int>> ends;
  double em = HUGE_VAL;
  for (const PhraseLine &line : lines) {
    for (const Phrase &phrase : line) {
      // A line of one entry may be a title, which runs over any number of columns.
      const bool is_title =
          line.size() == 1 && std::any_of(lines.begin(), lines.end(), [&](const PhraseLine &other) {
            return std::count_if(other.begin(), other.end(),
                                 [&](const Phrase &one) { return one.x.overlap(phrase.x) > 0; }) > 1;
          });
      if (!is_title) {
        ends.insert(ends.end(), {{phrase.x.from, 1}, {phrase.x.to, -1}});
        em = std::min(em, phrase.em);
      }
    }
  }
  std::sort(ends.begin(), ends.end());
  std::vector<Span> gutters;
  int count = 0;
  int peak = 0;
  int lowest = INT32_MAX;
  Span valley;
  for (size_t i = 0; i + 1 < ends.size(); ++i) {
    count += ends[i].second;
    const Span here{ends[i].first, ends[i + 1].first};
    if (here.length() <= 0) {
      continue;
    }
    const bool is_gutter =
        lowest < count && 2 * lowest < std::min(peak, count) && valley.length() > kNarrowestGutter * em;
    if (is_gutter) {
      gutters.push_back(valley);
    }
    if (is_gutter || count >= peak) {
      peak = count;
      lowest = INT32_MAX;
    } else if (count < lowest || (count == lowest && here.length() > valley.length())) {
      const bool is_sliver = here.length() <= kNarrowestGutter * em && lowest != INT32_MAX && count > 0;
      valley = is_sliver ? valley : here;
      lowest = is_sliver ? lowest : count;
    }
  }
  return gutters;
}

Grid find_columns(const LevelPage &page, std::vector<PhraseLine> lines, const Area &area) {
  std::vector<double> sizes;
  Grid grid{.area = area};
  for (const PhraseLine &line : lines) {
    for (const Phrase &phrase : line) {
      sizes.push_back(phrase.em);
      grid.area.x.include(phrase.x);
    }
  }
  grid.em = median(sizes);
  std::vector<Parting> partings = find_partings(page, lines, grid.area, grid.em);
  drop_false_partings(lines, grid.area, grid.em, partings);
  grid.columns.push_back({.x = grid.area.x});
  for (const Parting &parting : partings) {
    grid.columns.back().x.to = parting.white.middle();
    grid.columns.push_back({.x = {parting.white.middle(), grid.area.x.to}, .has_rule = parting.is_rule});
  }
  for (PhraseLine &line : lines) {
    PhraseLine parts;
    for (const Phrase &phrase : line) {
      split_at(page, partings, phrase, parts);
    }
    GridLine &made = grid.lines.emplace_back();
    for (Phrase &phrase : parts) {
      made.y += phrase.y / static_cast<double>(parts.size());
      const Entry &entry = made.entries.emplace_back(entry_of(std::move(phrase), partings));
      if (entry.first == entry.last) {
        grid.columns[entry.first].text.include(entry.phrase.x);
      }
    }
  }
  for (Column &column : grid.columns) {
    column.text = column.text.length() > 0 ? column.text : column.x.grown(-column.x.length() / 4);
  }
  grid.area.y.include({grid.lines.front().y - 0.6 * grid.em, grid.lines.back().y + 0.6 * grid.em});
  return grid;
}

}  // namespace gpuimg::structure
