#include "ocr/structure/line_numbers.hpp"

#include "core/quantile.hpp"
#include "ocr/structure/wording.hpp"

namespace gpuimg::structure {
namespace {

// In ems.
constexpr double kSetOff = 0.55;  // from the text beside them
constexpr double kFarthestText = 12;
constexpr double kWidestSpace = 2;
constexpr double kRagged = 2.5;
constexpr double kShortestLine = 10;
constexpr double kWidestStep = 3.2;  // for each line

constexpr size_t kMostNumbers = 1000;
constexpr int kLeastLines = 10;
constexpr double kLeastFlow = 0.2;  // the share of lines that go on from a full one

std::vector<int> lone_numbers(const LevelPage &page) {
  std::vector<int> numbers;
  for (int i = 0; i < std::ssize(page.words) && numbers.size() < kMostNumbers; ++i) {
    const Word &word = page.words[i];
    const auto is_clear_of = [&](int other) {
      return other < 0 || other == std::ssize(page.words) || page.words[other].line != word.line ||
             -page.words[other].ink.x.overlap(word.ink.x) > kSetOff * page.em;
    };
    if (word.is_number && !word.is_turned && word.text().size() <= 4 &&
        word.text().find_first_not_of("0123456789") == std::string::npos && is_clear_of(i - 1) &&
        is_clear_of(i + 1)) {
      numbers.push_back(i);
    }
  }
  std::stable_sort(numbers.begin(), numbers.end(),
                   [&](int a, int b) { return page.words[a].y < page.words[b].y; });
  return numbers;
}

// Those under the first that count on from it by `step`. One may have been misread or missed.
std::vector<int> count_from(const LevelPage &page, std::span<const int> numbers, int step) {
  std::vector<int> column = {numbers[0]};
  size_t sure = 1;
  for (const int index : numbers.subspan(1)) {
    const Word &last = page.words[column[sure - 1]];
    const Word &word = page.words[index];
    if (word.y - last.y > 3 * step * kWidestStep * page.em || column.size() > sure + 1) {
      break;
    }
    if (word.ink.x.overlap(last.ink.x) > -page.em / 4) {
      const int rise = page_number(word.text()).value_or(0) - page_number(last.text()).value_or(0);
      column.push_back(index);
      sure = rise > 0 && rise <= 3 * step && rise % step == 0 ? column.size() : sure;
    }
  }
  column.resize(sure);
  return column;
}

// The words on the right of `x` at one height, up to the first wide gap.
std::vector<const Word *> row_at(const LevelPage &page, double x, double y) {
  std::vector<const Word *> row;
  for (const Word &word : page.words) {
    if (std::abs(word.y - y) < kSameHeight * page.em && word.ink.x.from > x) {
      row.push_back(&word);
    }
  }
  std::sort(row.begin(), row.end(),
            [](const Word *a, const Word *b) { return a->ink.x.from < b->ink.x.from; });
  const auto last = std::adjacent_find(row.begin(), row.end(), [&](const Word *a, const Word *b) {
    return b->ink.x.from - a->ink.x.to > (b->is_number ? kSetOff * 1.5 : kWidestSpace) * page.em;
  });
  row.erase(last == row.end() ? last : last + 1, row.end());
  return !row.empty() && row[0]->ink.x.from < x + kFarthestText * page.em ? row : std::vector<const Word *>();
}

// Whether sentences run on from line to line beside the numbers.
bool is_beside_running_text(const LevelPage &page, const std::vector<int> &column, int step) {
  std::vector<double> pitches;
  std::vector<double> ends;
  std::vector<std::vector<const Word *>> rows;
  for (size_t i = 1; i < column.size(); ++i) {
    const Word &number = page.words[column[i]];
    pitches.push_back((number.y - page.words[column[i - 1]].y) / step);
    rows.push_back(row_at(page, number.ink.x.to, number.y));
    ends.push_back(rows.back().empty() ? number.ink.x.to : rows.back().back()->ink.x.to);
  }
  const double pitch = median(pitches);
  const double margin = quantile(ends, 0.8);
  double flowing = 0;
  double listed = 0;  // lines that start as if they went on, but after a short one
  for (size_t i = 1; i < column.size(); ++i) {
    const Word &number = page.words[column[i]];
    const std::vector<const Word *> above = row_at(page, number.ink.x.to, number.y - pitch);
    if (above.empty() || rows[i - 1].empty()) {
      continue;
    }
    const Word &last = *above.back();
    const Word &next = *rows[i - 1][0];
    if (starts_with_small_letter(next.text()) && !ends_sentence(last.text())) {
      const bool is_full = last.ink.x.to + next.ink.x.length() + kRagged * page.em > margin &&
                           last.ink.x.to - above[0]->ink.x.from > kShortestLine * page.em;
      ++(is_full && !last.text().ends_with(';') ? flowing : listed);
    }
  }
  return pitch < kWidestStep * page.em && flowing > kLeastFlow * static_cast<double>(rows.size()) &&
         flowing > 3 * listed;
}

}  // namespace

std::vector<std::vector<int>> find_line_numbers(const LevelPage &page) {
  std::vector<std::vector<int>> columns;
  for (std::vector<int> numbers = lone_numbers(page); !numbers.empty();) {
    int step = 1;
    std::vector<int> column = count_from(page, numbers, step);
    if (column.size() == 1 &&
        page.words[column[0]].text().find_last_of("05") + 1 == page.words[column[0]].text().size()) {
      step = 5;
      column = count_from(page, numbers, step);
    }
    std::erase_if(numbers,
                  [&](int index) { return std::find(column.begin(), column.end(), index) != column.end(); });
    if (std::ssize(column) * step >= kLeastLines && column.size() > 3 &&
        is_beside_running_text(page, column, step)) {
      columns.push_back(std::move(column));
    }
  }
  return columns;
}

}  // namespace gpuimg::structure
