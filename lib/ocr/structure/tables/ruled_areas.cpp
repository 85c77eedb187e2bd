#include "ocr/structure/groups.hpp"
#include "ocr/structure/tables/areas.hpp"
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
enum class Band { rows, title, blank, other };

Band band_of(const std::vector<Phrase> &phrases, const Area &area, double em) {
  const std::vector<PhraseLine> lines = lines_in(phrases, area);
  if (lines.empty()) {
    return area.y.length() < kSameEnd * em ? Band::blank : Band::other;
  }
  double last = area.y.from;
  int wide_lines = 0;
  bool has_row = false;
  for (const PhraseLine &line : lines) {
    const Phrase &first = line.front();
    wide_lines = line.size() == 1 && first.x.length() > kWideLine * area.x.length() ? wide_lines + 1 : 0;
    const bool sticks_out =
        first.x.from < area.x.from - kSameEnd * em || line.back().x.to > area.x.to + kSameEnd * em;
    const bool has_prose = line.size() < 3 && std::any_of(line.begin(), line.end(),
                                                          [](const Phrase &one) { return one.is_prose; });
    const bool is_sentence = line.size() == 1 && (first.x.length() > kFullLine * area.x.length() ||
                                                  (wide_lines > 0 && ends_sentence(first.text)));
    if (is_sentence || sticks_out || has_prose || wide_lines > 1 || starts_caption(first.text) ||
        (line.size() == 1 && starts_note(first.text)) ||
        first.y - last > (&line == lines.data() ? kWidestPadding : kWidestStep) * em) {
      return Band::other;
    }
    has_row = has_row || line.size() > 1 || (&line != lines.data() && first.y - last < kLeastLeading * em);
    last = first.y;
  }
  if (area.y.to - last > kWidestPadding * em) {
    return Band::other;
  }
  return has_row ? Band::rows : area.y.length() < kTallestTitle * em ? Band::title : Band::other;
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
  return 3 * longer > 2 * lines;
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
    const Band kind = band_of(phrases, band, page.em);
    if (kind == Band::rows) {
      area.include(band);
      area.include(title);
    } else if (kind == Band::title) {
      title.include(band);
    } else if (kind == Band::other) {
      finish();
    }
  }
  finish();
}

}  // namespace

std::vector<TableArea> find_grid_areas(const LevelPage &page) {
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
    const auto parts_rows = [&](const Area &rule) {
      return rule.y.length() == 0 && inner.y.holds(rule.y.from);
    };
    if (std::any_of(group.begin(), group.end(), parts_columns) &&
        std::any_of(group.begin(), group.end(), parts_rows)) {
      areas.push_back({whole, Outline::grid});
    }
  }
  std::stable_sort(areas.begin(), areas.end(),
                   [](const TableArea &a, const TableArea &b) { return a.area.size() < b.area.size(); });
  return areas;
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
