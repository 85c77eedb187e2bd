#include "ocr/structure/tables/tables.hpp"

#include <optional>

#include "core/error.hpp"
#include "ocr/structure/tables/prose.hpp"
#include "ocr/structure/tables/verdict.hpp"

namespace gpuimg::structure {
namespace {

// These bound the time and memory for a page of specks or of tiny print.
constexpr size_t kMostPhrases = 20'000;
constexpr size_t kMostColumns = 128;
constexpr size_t kMostLines = 1000;

class TableFinder {
 public:
  TableFinder(const LevelPage &page, const std::function<void(const std::string &)> &log)
      : page_(page),
        log_(log),
        phrases_(find_phrases(page)),
        is_tried_(phrases_.size()),
        is_used_(page.words.size()) {}

  std::vector<FoundTable> run() && {
    if (phrases_.size() > kMostPhrases ||
        std::all_of(phrases_.begin(), phrases_.end(),
                    [](const Phrase &phrase) { return phrase.right < 0; })) {
      return {};
    }
    mark_prose(page_, phrases_);
    for (const TableArea &area : find_grid_areas(page_, phrases_)) {
      judge(area);
    }
    for (const TableArea &area : find_ruled_areas(page_, phrases_)) {
      judge(area);
    }
    for (const std::vector<int> &row : open_rows()) {
      Area area;
      for (const int index : row) {
        area.include({phrases_[index].x, {phrases_[index].y, phrases_[index].y}});
      }
      if (std::none_of(row.begin(), row.end(), [&](int index) { return is_tried_[index]; })) {
        judge({area, Outline::none});
      }
    }
    return std::move(tables_);
  }

 private:
  template <class Visit>
  void for_each_phrase(const Area &area, const Visit &visit) {
    for (auto [i, end] = phrases_at(phrases_, area.y); i < end; ++i) {
      if (area.x.holds(phrases_[i].x.middle())) {
        visit(i);
      }
    }
  }

  // Phrases that stand side by side. The rows with the most come first, since they show the most columns.
  [[nodiscard]] std::vector<std::vector<int>> open_rows() const {
    const auto is_free = [&](int i) { return i >= 0 && !phrases_[i].is_prose && !phrases_[i].is_taken; };
    std::vector<std::vector<int>> rows;
    for (int first = 0; first < std::ssize(phrases_); ++first) {
      if (is_free(first) && !is_free(phrases_[first].left) && is_free(phrases_[first].right)) {
        rows.emplace_back();
        for (int i = first; is_free(i) && rows.back().size() <= kMostColumns; i = phrases_[i].right) {
          rows.back().push_back(i);
        }
      }
    }
    std::stable_sort(rows.begin(), rows.end(),
                     [](const auto &a, const auto &b) { return a.size() > b.size(); });
    return rows;
  }

  void judge(const TableArea &seed) {
    const auto is_taken = [&](const Area &area) {
      bool found = false;
      for_each_phrase(area, [&](int i) { found = found || phrases_[i].is_taken; });
      return found;
    };
    if (is_taken(seed.area)) {
      return;
    }
    const Area area = grown(page_, phrases_, seed);
    if (seed.outline == Outline::none) {
      for_each_phrase(area, [&](int i) { is_tried_[i] = true; });
    }
    const std::vector<PhraseLine> lines = lines_in(phrases_, area);
    if (lines.size() < (seed.outline == Outline::grid ? 1 : 2) || lines.size() > kMostLines ||
        is_taken(area) || std::any_of(lines.begin(), lines.end(), [](const PhraseLine &line) {
          return line.size() > kMostColumns;
        })) {
      return;
    }
    Grid grid = find_columns(page_, lines, area);
    if (grid.columns.size() < 2 || grid.columns.size() > kMostColumns) {
      return;
    }
    find_header(page_, grid);
    find_rows(page_, grid);
    FoundTable found{grid.area};
    std::vector<int> turned;
    gather_other_words(grid.area, turned, found.marks);
    found.table = make_cells(page_, grid, turned, false);
    TableMeasures measures = measure_table(page_, grid, found.table, seed.outline);
    measures.has_caption = has_caption(page_, phrases_, grid.area);
    const TableRule rule = table_rule(measures);
    const Box box = page_.box_of(grid.area);
    log_(join(found.table.rows, " rows and ", found.table.columns, " columns at ", box.left, ",", box.top,
              ": ", rule_name(rule)));
    if (is_table(rule)) {
      found.table = make_cells(page_, grid_with_unread(area, grid).value_or(grid), turned, true);
      take(area, std::move(found));
    }
  }

  // Entries that were not read decide nothing, but keep their rows and columns as empty cells. Nothing if
  // there are none.
  [[nodiscard]] std::optional<Grid> grid_with_unread(const Area &area, const Grid &grid) const {
    constexpr double kLongestNumber = 6;  // ems
    std::vector<Phrase> phrases;
    for (const Area &run : page_.unread) {
      if (area.holds(run.x.middle(), run.y.middle())) {
        phrases.push_back({.x = run.x,
                           .y = run.y.middle(),
                           .em = grid.em,
                           .is_number = run.x.length() < kLongestNumber * grid.em});
      }
    }
    if (phrases.empty() || phrases.size() > grid.lines.size() * grid.columns.size()) {
      return std::nullopt;
    }
    const auto [first, end] = phrases_at(phrases_, area.y);
    phrases.insert(phrases.end(), phrases_.begin() + first, phrases_.begin() + end);
    std::stable_sort(phrases.begin(), phrases.end(),
                     [](const Phrase &a, const Phrase &b) { return a.y < b.y; });
    Grid fuller = find_columns(page_, lines_in(phrases, area), area);
    if (fuller.columns.size() < grid.columns.size()) {
      return std::nullopt;
    }
    find_header(page_, fuller);
    find_rows(page_, fuller);
    return fuller;
  }

  void gather_other_words(const Area &area, std::vector<int> &turned, std::vector<int> &marks) {
    if (loose_words_.empty()) {
      std::vector<bool> is_in_phrase(page_.words.size());
      for (const Phrase &phrase : phrases_) {
        for (const int word : phrase.words) {
          is_in_phrase[word] = true;
        }
      }
      for (int i = 0; i < std::ssize(page_.words); ++i) {
        if (!is_in_phrase[i] && !page_.words[i].is_set_aside) {
          loose_words_.push_back(i);
        }
      }
    }
    for (const int index : loose_words_) {
      const Word &word = page_.words[index];
      if (!is_used_[index] && area.holds(word.ink.x.middle(), word.y)) {
        (word.is_turned ? turned : marks).push_back(index);
      }
    }
  }

  void take(const Area &area, FoundTable found) {
    for_each_phrase(area, [&](int i) { phrases_[i].is_taken = is_tried_[i] = true; });
    for (const int index : loose_words_) {
      const Word &word = page_.words[index];
      is_used_[index] = is_used_[index] || found.area.holds(word.ink.x.middle(), word.y);
    }
    tables_.push_back(std::move(found));
  }

  const LevelPage &page_;
  const std::function<void(const std::string &)> &log_;
  std::vector<Phrase> phrases_;
  std::vector<bool> is_tried_;    // for each phrase, as part of an open table
  std::vector<int> loose_words_;  // that are in no phrase
  std::vector<bool> is_used_;     // for each of those words
  std::vector<FoundTable> tables_;
};

}  // namespace

std::vector<FoundTable> find_tables(const LevelPage &page,
                                    const std::function<void(const std::string &)> &log) {
  return TableFinder(page, log).run();
}

}  // namespace gpuimg::structure
