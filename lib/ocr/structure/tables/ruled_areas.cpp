#include "ocr/structure/groups.hpp"
#include "ocr/structure/tables/areas.hpp"
#include "ocr/structure/tables/grid.hpp"
#include "ocr/structure/wording.hpp"

namespace gpuimg::structure {
namespace {

// In ems.
constexpr double kTouch = 0.7;
constexpr double kShortestRule = 6;
constexpr double kSameEnd = 1.5;
constexpr double kWidestPadding = 3;  // from a rule to the middle of the nearest line
constexpr double kWidestStep = 4.5;   // from a line to the next
constexpr double kTallestTitle = 3;   // between the rules around a row of one entry

constexpr double kWideLine = 0.8;  // of the table's width
constexpr double kFullLine = 0.9;

// What lies between two rules.
enum class Band {
  rows,
  text,  // in columns, but with long lines or wide steps, so it takes the rows before it to tell
  title,
  blank,
  other,
};

Band band_of(const LevelPage &page, const std::vector<PhraseLine> &lines, const Area &area) {
  const double em = page.em;
  if (lines.empty()) {
    const bool has_marks = std::any_of(page.unread.begin(), page.unread.end(), [&](const Area &run) {
      return area.holds(run.x.middle(), run.y.middle());
    });
    return area.y.length() < (has_marks ? kTallestTitle : kSameEnd) * em ? Band::blank : Band::other;
  }
  double last = area.y.from;
  int wide_lines = 0;
  bool has_row = false;
  bool is_loose = false;
  for (const PhraseLine &line : lines) {
    const Phrase &first = line.front();
    wide_lines = line.size() == 1 && first.x.length() > kWideLine * area.x.length() ? wide_lines + 1 : 0;
    const bool sticks_out =
        first.x.from < area.x.from - kSameEnd * em || line.back().x.to > area.x.to + kSameEnd * em;
    if (sticks_out || wide_lines > 1 || (wide_lines > 0 && ends_sentence(first.text)) ||
        starts_caption(first.text) || (line.size() == 1 && starts_note(first.text)) ||
        (&line == lines.data() && first.y - last > kWidestPadding * em)) {
      return Band::other;
    }
    is_loose = is_loose || first.y - last > kWidestStep * em ||
               (line.size() == 1 && first.x.length() > kFullLine * area.x.length()) ||
               (line.size() < 3 &&
                std::any_of(line.begin(), line.end(), [](const Phrase &one) { return one.is_prose; }));
    has_row = has_row || line.size() > 1 || (&line != lines.data() && first.y - last < kLeastLeading * em);
    last = first.y;
  }
  if (area.y.to - last > kWidestPadding * em) {
    return Band::other;
  }
  if (!has_row) {
    return area.y.length() < (kTallestTitle + (lines.size() > 1 ? 1 : 0)) * em ? Band::title : Band::other;
  }
  return is_loose ? Band::text : Band::rows;
}

// Whether few of the lines run across a gutter of the rows above.
bool keep_to_columns(const std::vector<PhraseLine> &lines, const std::vector<PhraseLine> &above) {
  const std::vector<Span> gutters = find_gutters(above);
  const auto crossing = std::count_if(lines.begin(), lines.end(), [&](const PhraseLine &line) {
    return std::find_first_of(line.begin(), line.end(), gutters.begin(), gutters.end(),
                              [](const Phrase &phrase, const Span &gutter) {
                                return phrase.x.from < gutter.from && phrase.x.to > gutter.to;
                              }) != line.end();
  });
  return !gutters.empty() && 4 * crossing <= std::ssize(lines);
}

// As the rules above and below a column's total are, whose rows go on beside them.
bool is_part_of_rows(const LevelPage &page, const std::vector<Phrase> &phrases, const Area &area) {
  int lines = 0;
  int longer = 0;
  for (const PhraseLine &line : lines_in(phrases, area)) {
    const auto goes_on = [&](int index) {
      return index >= 0 && !phrases[index].is_prose && !phrases[index].is_taken &&
             ruled_share(page.level_rules, area.y.grown(page.em), phrases[index].x) < 1;
    };
    ++lines;
    longer += goes_on(line.front().left) || goes_on(line.back().right) ? 1 : 0;
  }
  return 3 * longer > 2 * lines && !has_caption(page, phrases, area);
}

void add_areas(const LevelPage &page, const std::vector<Phrase> &phrases, const std::vector<Rule> &rules,
               std::vector<TableArea> &areas) {
  Area area;  // to the last band of rows
  Area title;
  const auto finish = [&] {
    if (area.y.length() > 0 && !is_part_of_rows(page, phrases, area)) {
      areas.push_back({area, Outline::level_rules});
    }
    area = title = {};
  };
  for (size_t i = 1; i < rules.size(); ++i) {
    const Area band{rules[i].along, {rules[i - 1].at, rules[i].at}};
    const std::vector<PhraseLine> lines = lines_in(phrases, band);
    const Band kind = band_of(page, lines, band);
    if (kind == Band::rows ||
        (kind == Band::text && (area.y.length() > 0 ? keep_to_columns(lines, lines_in(phrases, area))
                                                    : has_caption(page, phrases, band)))) {
      area.include(band);
      area.include(title);
    } else if (kind == Band::title) {
      title.include(band);
    } else if (kind != Band::blank) {
      finish();
    }
  }
  finish();
}

// The title of a section, or a shaded row, may cut a grid's upright rules.
bool are_one_grid(const LevelPage &page, const std::vector<Phrase> &phrases, const Area &upper,
                  const Area &lower) {
  constexpr double kHighestRow = 2.6;  // ems
  constexpr double kNarrowest = 0.5;
  const Area between{upper.x, {upper.y.to, lower.y.from}};
  if (std::max(std::abs(upper.x.from - lower.x.from), std::abs(upper.x.to - lower.x.to)) >
          kSameEnd * page.em ||
      !Span{-page.em, kHighestRow * page.em}.holds(between.y.length())) {
    return false;
  }
  const std::vector<PhraseLine> lines = lines_in(phrases, between);
  const Band kind = band_of(page, lines, between);
  return between.y.length() < kNarrowest * page.em ||
         (kind != Band::other && kind != Band::blank &&
          keep_to_columns(lines_in(phrases, lower), lines_in(phrases, upper)));
}

}  // namespace

std::vector<TableArea> find_grid_areas(const LevelPage &page, const std::vector<Phrase> &phrases) {
  const double touch = kTouch * page.em;
  std::vector<Area> rules;
  for (const Rule &rule : page.level_rules) {
    rules.push_back({rule.along, {rule.at, rule.at}});
  }
  Groups groups(page.level_rules.size() + page.upright_rules.size());
  for (const Rule &upright : page.upright_rules) {
    for (const Rule &level : rules_at(page.level_rules, upright.along.grown(touch))) {
      if (level.along.grown(touch).holds(upright.at)) {
        groups.join(rules.size(), &level - page.level_rules.data());
      }
    }
    rules.push_back({{upright.at, upright.at}, upright.along});
  }
  std::vector<TableArea> areas;
  for (const std::vector<Area> &group : groups.gather(rules)) {
    Area whole;
    for (const Area &rule : group) {
      whole.include(rule);
    }
    const Area inner{whole.x.grown(-page.em), whole.y.grown(-page.em)};
    const auto parts_columns = [&](const Area &rule) {
      return rule.x.length() == 0 && inner.x.holds(rule.x.from);
    };
    if (std::any_of(group.begin(), group.end(), parts_columns)) {
      areas.push_back({whole, Outline::grid});
    }
  }
  std::stable_sort(areas.begin(), areas.end(),
                   [](const TableArea &a, const TableArea &b) { return a.area.y.from < b.area.y.from; });
  for (size_t i = 0; i < areas.size(); ++i) {
    for (size_t k = i + 1; k < areas.size(); ++k) {
      if (are_one_grid(page, phrases, areas[i].area, areas[k].area)) {
        areas[i].area.include(areas[k].area);
        areas.erase(areas.begin() + static_cast<ptrdiff_t>(k--));
      }
    }
  }
  std::erase_if(areas, [&](const TableArea &grid) {
    const auto rows = rules_at(page.level_rules, grid.area.y.grown(-page.em));
    return std::none_of(rows.begin(), rows.end(),
                        [&](const Rule &rule) { return rule.along.overlap(grid.area.x) > page.em; });
  });
  std::stable_sort(areas.begin(), areas.end(),
                   [](const TableArea &a, const TableArea &b) { return a.area.size() < b.area.size(); });
  return areas;
}

bool has_caption(const LevelPage &page, const std::vector<Phrase> &phrases, const Area &area) {
  constexpr double kAbove = 6;  // ems, for one of several lines
  constexpr double kBelow = 2.5;
  const auto [first, end] =
      phrases_at(phrases, {area.y.from - kAbove * page.em, area.y.to + kBelow * page.em});
  return std::any_of(phrases.begin() + first, phrases.begin() + end, [&](const Phrase &phrase) {
    return names_table(phrase.text) && starts_caption(phrase.text) && !area.y.holds(phrase.y) &&
           area.x.grown(kSameEnd * page.em).holds(phrase.x.from);
  });
}

std::vector<TableArea> find_ruled_areas(const LevelPage &page, const std::vector<Phrase> &phrases) {
  constexpr size_t kMostLengths = 200;
  std::vector<std::vector<Rule>> lengths;
  for (const Rule &rule : page.level_rules) {
    if (rule.along.length() < kShortestRule * page.em) {
      continue;
    }
    const auto same = std::find_if(lengths.begin(), lengths.end(), [&](const std::vector<Rule> &rules) {
      return std::abs(rules.back().along.from - rule.along.from) < kSameEnd * page.em &&
             std::abs(rules.back().along.to - rule.along.to) < kSameEnd * page.em;
    });
    if (same != lengths.end()) {
      same->push_back(rule);
    } else if (lengths.size() < kMostLengths) {
      lengths.push_back({rule});
    }
  }
  std::vector<TableArea> areas;
  for (const std::vector<Rule> &rules : lengths) {
    add_areas(page, phrases, rules, areas);
  }
  std::stable_sort(areas.begin(), areas.end(), [](const TableArea &a, const TableArea &b) {
    return a.area.x.length() > b.area.x.length();
  });
  return areas;
}

}  // namespace gpuimg::structure
