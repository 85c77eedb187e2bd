#include <utility>

#include "core/quantile.hpp"
#include "ocr/structure/tables/grid.hpp"
#include "ocr/structure/wording.hpp"

namespace gpuimg::structure {
namespace {

// In ems.
constexpr double kNarrowestGutter = 0.25;
constexpr double kNarrowestColumn = 0.9;
constexpr double kWiderThanSpace = 0.17;  // such a gap in a phrase may be a gutter

constexpr double kLongRule = 0.8;    // of the table's height
constexpr double kLeastRule = 0.12;  // of the table's height, for one that parts no words

struct Parting {
  Span white;
  bool is_rule = false;
  double ruled = 0;  // the share of the table's height
};

int count_parted(std::span<const PhraseLine> lines, const Span &left, const Span &right) {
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
  for (Parting &parting : partings) {
    parting.ruled = ruled_share(page.upright_rules, parting.white, area.y);
  }
  return partings;
}

// Between two rules, white parts columns if most lines keep to it, or if it parts numbers. The gaps of
// justified text and those after bullets do not.
bool parts_ruled_column(const std::vector<PhraseLine> &lines, const Span &column, const Span &white,
                        double em) {
  constexpr int kLeastLines = 3;
  constexpr double kNarrowest = 0.7;  // ems
  const Span left{column.from, white.middle()};
  int against = 0;
  int numbers = 0;
  for (const PhraseLine &line : lines) {
    for (const Phrase &phrase : line) {
      const bool is_last = &phrase == &line.back() || !left.holds((&phrase)[1].x.middle());
      const bool is_marker = is_last && left.holds(phrase.x.middle()) &&
                             marker_of(phrase.text) != Marker::none && !is_nil(phrase.text);
      against += is_marker || phrase.x.holds(white.middle()) ? 1 : 0;
      const bool is_beside = &phrase != line.data() && left.holds((&phrase)[-1].x.middle());
      numbers += is_beside && (phrase.is_number || (&phrase)[-1].is_number) &&
                         Span{white.middle(), column.to}.holds(phrase.x.middle())
                     ? 1
                     : 0;
    }
  }
  const int parted = count_parted(lines, left, {white.middle(), column.to});
  return parted >= kLeastLines && parted > 2 * against &&
         (2 * numbers > parted ||
          (2 * parted > count_parted(lines, column, column) && white.length() > kNarrowest * em));
}

std::vector<Parting> find_partings(const LevelPage &page, const std::vector<PhraseLine> &lines,
                                   const Area &area, double em) {
  const std::vector<Parting> rules = find_ruled_partings(page, lines, area, em);
  const std::vector<Span> gutters = find_gutters(lines);

  std::vector<Parting> partings = rules;
  for (const Span &white : gutters) {
    Span column = area.x;
    bool has_rule = false;
    for (const Parting &rule : rules) {
      has_rule = has_rule || rule.white.overlap(white.grown(em / 4)) >= 0;
      column = rule.white.to < white.from ? Span{rule.white.to, column.to}
                                          : Span{column.from, std::min(column.to, rule.white.from)};
    }
    if (!has_rule && (rules.empty() || parts_ruled_column(lines, column, white, em))) {
      partings.push_back({white});
    }
  }
  std::sort(partings.begin(), partings.end(),
            [](const Parting &a, const Parting &b) { return a.white.from < b.white.from; });
  return partings;
}

// A heading on the left and its numbers on the right make two columns that no line has both of. A stray word
// makes one of its own. The columns of a blank form stay.
bool is_false(const std::vector<PhraseLine> &lines, const Parting &parting, const Span &left,
              const Span &right, double em) {
  constexpr double kStray = 1.5;  // ems from its neighbour
  constexpr double kNarrowestBlank = 1.6;
  const int on_left = count_parted(lines, left, left);
  const int on_right = count_parted(lines, right, right);
  if (count_parted(lines, left, right) == 0) {
    const auto is_sound = [&](int entries, const Span &side) {
      return entries > 0 || side.length() > kNarrowestBlank * em;
    };
    return parting.ruled < kLongRule || std::min(on_left, on_right) > 0 || !is_sound(on_left, left) ||
           !is_sound(on_right, right);
  }
  const auto is_stray = [&](int entries, const Span &side) {
    return entries == 1 && count_parted({lines.data(), 1}, side, side) == 0;
  };
  return !parting.is_rule && lines.size() > 3 && parting.white.length() < kStray * em &&
         (is_stray(on_left, left) || is_stray(on_right, right));
}

// The weakest first.
void drop_false_partings(const std::vector<PhraseLine> &lines, const Area &area, double em,
                         std::vector<Parting> &partings) {
  const auto strength = [](const Parting &parting) {
    return std::pair(parting.ruled, parting.white.length());
  };
  for (;;) {
    auto worst = partings.end();
    for (auto one = partings.begin(); one != partings.end(); ++one) {
      const Span left{one == partings.begin() ? area.x.from : one[-1].white.middle(), one->white.middle()};
      const Span right{left.to, one + 1 == partings.end() ? area.x.to : one[1].white.middle()};
      if ((worst == partings.end() || strength(*one) < strength(*worst)) &&
          is_false(lines, *one, left, right, em)) {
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
      const double least = last.is_number && word.is_number ? 0 : (page.space + kWiderThanSpace) * phrase.em;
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

struct Stretch {
  Span x;
  int lines = 0;  // that have text there
};

// The longest part of a valley that the fewest lines cross. A sliver beside a spanning heading does not
// count.
Span floor_of(std::span<const Stretch> valley, int lowest, int highest, double em) {
  Span floor;
  for (int level = lowest; level <= std::min(highest, lowest + 2) && floor.length() < kNarrowestColumn * em;
       ++level) {
    Span run;
    Span longest;
    for (const Stretch &stretch : valley) {
      run = stretch.lines <= level ? Span{std::min(run.from, stretch.x.from), stretch.x.to} : Span();
      longest = run.length() > longest.length() ? run : longest;
    }
    floor = longest.length() > 2 * floor.length() ? longest : floor;
  }
  return floor;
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

// The words of a justified line are one entry, however far apart they stand.
void add_entry(const LevelPage &page, Entry entry, std::vector<Entry> &entries) {
  if (entries.empty() || entries.back().first != entry.first || entries.back().last != entry.last) {
    entries.push_back(std::move(entry));
    return;
  }
  std::vector<int> words = entries.back().phrase.words;
  words.insert(words.end(), entry.phrase.words.begin(), entry.phrase.words.end());
  if (!words.empty()) {
    entries.back().phrase = phrase_of(page, std::move(words));
  }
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
  std::vector<Stretch> stretches;
  for (size_t i = 0, count = 0; i + 1 < ends.size(); ++i) {
    count += ends[i].second;
    if (ends[i + 1].first > ends[i].first) {
      stretches.push_back({{ends[i].first, ends[i + 1].first}, static_cast<int>(count)});
    }
  }
  std::vector<Span> gutters;
  size_t peak = 0;
  int lowest = INT32_MAX;  // since the peak
  for (size_t i = 1; i < stretches.size(); ++i) {
    const int count = stretches[i].lines;
    const int highest = (std::min(stretches[peak].lines, count) + 1) / 2 - 1;  // that is under half
    const Span floor = lowest <= highest
                           ? floor_of(std::span(stretches).subspan(peak, i - peak), lowest, highest, em)
                           : Span();
    if (floor.length() > kNarrowestGutter * em) {
      gutters.push_back(floor);
    }
    if (floor.length() > kNarrowestGutter * em || count >= stretches[peak].lines) {
      peak = i;
      lowest = INT32_MAX;
    } else {
      lowest = std::min(lowest, count);
    }
  }
  return gutters;
}

Grid find_columns(const LevelPage &page, const std::vector<PhraseLine> &lines, const Area &area) {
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
  for (const PhraseLine &line : lines) {
    PhraseLine parts;
    for (const Phrase &phrase : line) {
      split_at(page, partings, phrase, parts);
    }
    GridLine &made = grid.lines.emplace_back();
    for (Phrase &phrase : parts) {
      made.y += phrase.y / static_cast<double>(parts.size());
      add_entry(page, entry_of(std::move(phrase), partings), made.entries);
      const Entry &entry = made.entries.back();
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
