#include "ocr/line_order.hpp"

#include <list>
#include <optional>
#include <span>
#include <utility>

#include "ocr/layout/boxes.hpp"
#include "ocr/layout/footprint.hpp"
#include "ocr/layout/rect_grid.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

using layout::Rect;

// In heights of a line's ink.
constexpr double kWordSpace = 2;
constexpr double kProseWidth = 14;
constexpr double kNextLine = 1.5;  // the most white between lines of a paragraph
// Each line is compared with all the others, so beyond this many comparisons the rest come last.
constexpr int64_t kMostWork = 50'000'000;

struct Entry {
  ReadLine line;
  Rect box;
};
using Entries = std::list<Entry>;
using Place = Entries::iterator;

Entry entry_of(ReadLine &line) {
  Rect box = layout::ink_box(line.place);
  // A slanted line takes its place as if it were level.
  if (const layout::Footprint place(line.place); 2 * place.height() < box.height()) {
    box = place.box().grown(0, (place.height() - place.box().height()) / 2);
  }
  return {std::move(line), box};
}

void continue_line(TextLine &line) {
  line.continues_line = true;
  line.starts_block = false;
  line.starts_paragraph = false;
}

void swap_starts(TextLine &a, TextLine &b) {
  std::swap(a.continues_line, b.continues_line);
  std::swap(a.starts_block, b.starts_block);
  std::swap(a.starts_paragraph, b.starts_paragraph);
}

bool is_upright(const ReadLine &line) {
  return line.to_sheet.xx > 0;
}

// Far apart, two pieces are of one row if they are like cells of a table, and not columns of prose.
// A heading beside prose is no word of it.
bool share_a_row(const Entry &added, const Entry &other) {
  constexpr double kHeading = 1.3;  // x-heights of the prose
  const Rect &a = added.box;
  const Rect &b = other.box;
  const auto [lower, higher] = std::minmax({a.height(), b.height()});
  const bool are_level = 3 * a.y_overlap(b) >= 2 * lower && higher <= 2 * lower;
  const bool is_heading = added.line.place.x_height > kHeading * other.line.place.x_height &&
                          added.line.place.marks.size() > 2 && b.width() >= kProseWidth * b.height();
  return are_level && !is_heading &&
         (-a.x_overlap(b) <= kWordSpace * higher || std::max(a.width(), b.width()) < kProseWidth * higher);
}

// The entry with words for which `distance` is least; HUGE_VAL rules one out.
template <class Distance>
std::optional<Place> nearest(Entries &entries, const Distance &distance) {
  std::optional<Place> best;
  double least = HUGE_VAL;
  for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
    if (const double found = entry->line.reading.words.empty() ? HUGE_VAL : distance(*entry); found < least) {
      least = found;
      best = entry;
    }
  }
  return best;
}

void insert_beside(Entry entry, Place neighbour, Entries &entries) {
  if (std::optional<ReadLine> right = split_off(neighbour->line, entry.box.centre_x())) {
    neighbour->box = layout::ink_box(neighbour->line.place);
    entries.insert(std::next(neighbour), entry_of(*right));
  }
  TextLine &added = entry.line.place;
  TextLine &other = neighbour->line.place;
  continue_line(added);
  const ReadLine &host = neighbour->line;
  const bool comes_first =
      entry.box.centre_x() < x_of_step(host.strip, host.reading.words.front().first_step());
  if (comes_first) {
    swap_starts(added, other);
  }
  entries.insert(comes_first ? neighbour : std::next(neighbour), std::move(entry));
}

void insert_as_line(Entry entry, Entries &entries) {
  const Rect box = entry.box;
  const auto distance = [&](const Rect &other) {
    return std::max(-box.y_overlap(other), 0) + 2.0 * std::max(-box.x_overlap(other), 0);
  };
  const auto above = nearest(entries, [&](const Entry &other) {
    return other.box.centre_y() < box.top ? distance(other.box) : HUGE_VAL;
  });
  auto place = entries.begin();
  if (above) {
    // Lines that are indented further, as in code, may stand between the two.
    place = std::find_if(std::next(*above), entries.end(), [&](const Entry &next) {
      const bool is_between = next.box.top > (*above)->box.centre_y() && next.box.centre_y() < box.top;
      return !next.line.place.continues_line && !is_between;
    });
  }
  const bool is_apart = !above || -box.y_overlap(std::prev(place)->box) > kNextLine * box.height();
  entry.line.place.starts_block = is_apart;
  entry.line.place.starts_paragraph = is_apart;
  if (place != entries.end() && !above && -box.y_overlap(place->box) <= kNextLine * box.height()) {
    place->line.place.starts_block = false;
    place->line.place.starts_paragraph = false;
  }
  entries.insert(place, std::move(entry));
}

// The pieces of one line.
struct Pieces {
  size_t first = 0;
  size_t end = 0;
  Rect box;  // of those with words
  bool has_words = false;
  bool is_amounts = false;
  bool ends_in_prose = false;
  int joined = -1;  // the line that goes on from it
  bool is_moved = false;
};

// Numbers without a label of their own. A page's or a line's number is none: it is alone, and has no point,
// comma or unit.
bool is_amounts(std::span<const ReadLine> pieces) {
  constexpr int64_t kLettersOfALabel = 4;  // a currency has up to three
  int64_t numbers = 0;
  int64_t digits = 0;
  int64_t letters = 0;
  bool has_point = false;
  for (const ReadLine &piece : pieces) {
    for (const Word &word : piece.reading.words) {
      const int64_t own_digits = std::count_if(word.text.begin(), word.text.end(), is_digit);
      if (numbers == 0 && letters_in(word.text) - own_digits >= kLettersOfALabel) {
        return false;
      }
      numbers += own_digits > 0 ? 1 : 0;
      digits += own_digits;
      letters += letters_in(word.text);
      const size_t point = word.text.find_first_of(".,%");
      has_point = has_point || (point != std::string::npos && point > 0 && is_digit(word.text[point - 1]) &&
                                (word.text[point] == '%' || is_digit(word.text[point + 1])));
    }
  }
  return has_point ? 5 * digits >= 3 * letters : numbers > 1 && digits == letters;
}

std::vector<Pieces> group_pieces(const std::vector<ReadLine> &lines) {
  std::vector<Pieces> groups;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (groups.empty() || !lines[i].place.continues_line) {
      groups.push_back({i, i, layout::ink_box(lines[i].place)});
    }
    Pieces &group = groups.back();
    group.end = i + 1;
    if (!lines[i].reading.words.empty() && is_upright(lines[i])) {
      const Rect box = layout::ink_box(lines[i].place);
      group.box = std::exchange(group.has_words, true) ? group.box : box;
      group.box.include(box);
      group.ends_in_prose = box.width() > 2 * kProseWidth * box.height();
    }
  }
  for (Pieces &group : groups) {
    group.is_amounts =
        group.has_words && is_amounts(std::span(lines).subspan(group.first, group.end - group.first));
  }
  return groups;
}

// The nearest line to the left at the level of some amounts, or -1.
int label_of(const Rect &amounts, const std::vector<Pieces> &groups, const layout::RectGrid &grid) {
  int label = -1;
  grid.for_each({-static_cast<int>(kMaxScanSide), amounts.top, amounts.left, amounts.bottom}, [&](int i) {
    const Rect &box = groups[i].box;
    if (groups[i].has_words && box.right <= amounts.left && 2 * box.y_overlap(amounts) >= amounts.height() &&
        (label < 0 || box.right > groups[label].box.right)) {
      label = i;
    }
  });
  return label < 0 || groups[label].ends_in_prose || groups[label].joined >= 0 ? -1 : label;
}

}  // namespace

std::optional<ReadLine> split_off(ReadLine &left, double x) {
  const auto is_left = [&](const Word &word) { return x_of_step(left.strip, word.first_step()) < x; };
  const auto is_left_mark = [&](const Box &mark) { return static_cast<double>(mark.left) < x; };
  const auto marks = std::count_if(left.place.marks.begin(), left.place.marks.end(), is_left_mark);
  const auto words = std::count_if(left.reading.words.begin(), left.reading.words.end(), is_left);
  if (words == 0 || words == std::ssize(left.reading.words) || marks == 0 ||
      marks == std::ssize(left.place.marks)) {
    return std::nullopt;
  }
  ReadLine right = left;
  right.reading.words.erase(right.reading.words.begin(), right.reading.words.begin() + words);
  right.place.marks.erase(right.place.marks.begin(), right.place.marks.begin() + marks);
  continue_line(right.place);
  left.reading.words.resize(words);
  left.place.marks.resize(marks);
  return right;
}

void rejoin_table_rows(std::vector<ReadLine> &lines, std::vector<Rect> column_rules, bool is_right_to_left) {
  std::vector<Pieces> groups = group_pieces(lines);
  for (Pieces &group : is_right_to_left ? groups : std::span<Pieces>()) {
    group.box = {-group.box.right, group.box.top, -group.box.left, group.box.bottom};
  }
  for (Rect &rule : is_right_to_left ? column_rules : std::span<Rect>()) {
    rule = {-rule.right, rule.top, -rule.left, rule.bottom};
  }
  const auto are_parted = [&](const Rect &label, const Rect &amounts) {
    const Rect between{label.right, amounts.top, amounts.left, amounts.bottom};
    return std::any_of(column_rules.begin(), column_rules.end(),
                       [&](const Rect &rule) { return rule.meets(between); });
  };
  const layout::RectGrid grid(groups, [](const Pieces &group) { return group.box; });
  for (int i = 0; i < std::ssize(groups); ++i) {
    if (const int label = groups[i].is_amounts ? label_of(groups[i].box, groups, grid) : -1;
        label >= 0 && !are_parted(groups[label].box, groups[i].box)) {
      groups[label].joined = i;
      groups[i].is_moved = true;
    }
  }
  std::vector<ReadLine> sorted;
  sorted.reserve(lines.size());
  for (int start = 0; start < std::ssize(groups); ++start) {
    const int64_t row = std::ssize(sorted);
    for (int i = groups[start].is_moved ? -1 : start; i >= 0; i = groups[i].joined) {
      if (groups[i].is_moved) {
        continue_line(lines[groups[i].first].place);
      }
      std::move(lines.begin() + static_cast<int64_t>(groups[i].first),
                lines.begin() + static_cast<int64_t>(groups[i].end), std::back_inserter(sorted));
      // A line's pieces stand from left to right.
      if (is_right_to_left && groups[i].is_moved) {
        const auto added = sorted.end() - static_cast<int64_t>(groups[i].end - groups[i].first);
        swap_starts(sorted[row].place, added->place);
        std::rotate(sorted.begin() + row, added, sorted.end());
      }
    }
  }
  lines = std::move(sorted);
}

void insert_in_order(std::vector<ReadLine> found, std::vector<ReadLine> &lines) {
  if (found.empty()) {
    return;
  }
  const bool has_text = std::any_of(lines.begin(), lines.end(),
                                    [](const ReadLine &line) { return !line.reading.words.empty(); });
  Entries entries;
  std::transform(lines.begin(), lines.end(), std::back_inserter(entries), entry_of);
  Entries last;
  int64_t work = 0;
  for (ReadLine &line : found) {
    work += std::ssize(entries);
    if (!has_text || !is_upright(line) || work > kMostWork) {
      const bool is_new_way = last.empty() || last.back().line.to_sheet.xy != line.to_sheet.xy;
      line.place.starts_block = line.place.starts_block || is_new_way;
      last.push_back(entry_of(line));
      continue;
    }
    Entry entry = entry_of(line);
    const auto neighbour = nearest(entries, [&](const Entry &other) {
      return share_a_row(entry, other) ? -entry.box.x_overlap(other.box) : HUGE_VAL;
    });
    if (neighbour) {
      insert_beside(std::move(entry), *neighbour, entries);
    } else {
      insert_as_line(std::move(entry), entries);
    }
  }
  entries.splice(entries.end(), last);
  lines.clear();
  for (Entry &entry : entries) {
    lines.push_back(std::move(entry.line));
  }
}

}  // namespace gpuimg
