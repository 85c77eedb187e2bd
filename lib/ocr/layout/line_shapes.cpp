#include "ocr/layout/line_shapes.hpp"

#include <utility>

#include "core/quantile.hpp"
#include "ocr/layout/baseline.hpp"

namespace gpuimg::layout {
namespace {

constexpr int kLastKnot = TextLine::kKnots - 1;
// In x-heights. The networks read best when the ink fills about two thirds of the strip's height, and see
// stray dots and quotes in a wide margin beside it.
constexpr double kMargin = 0.5;
constexpr double kMarginBeside = 0.17;
constexpr double kMarginBesideLoneMark = 0.3;  // which gives it enough steps
constexpr double kWideSpace = 3.5;
constexpr double kLargestDot = 0.4;
constexpr double kShortestLeader = 2;
constexpr double kUsualCapital = 1.45;
constexpr double kLowestCapital = 1.2;
constexpr double kHighestCapital = 1.85;
constexpr double kUsualDescent = 0.42;
constexpr double kDeepestDescent = 1;
constexpr double kAccent = 0.4;    // above a capital
constexpr double kDeepTail = 0.2;  // below the usual descender
// In heights of a capital.
constexpr double kOversized = 1.6;
constexpr double kLowestXHeight = 0.55;
constexpr double kHighestXHeight = 0.83;
// In mean heights of a row's letters.
constexpr double kLowestLetter = 0.6;
constexpr double kLeastDescent = 0.2;

constexpr double kTenth = 0.1;
constexpr int kLeastLeaderDots = 5;   // an ellipsis after a full stop has four
constexpr int kLeastRaisedDots = 13;  // a Chinese one has six, and may be doubled

// From the baseline, in pixels; 0 for what the row does not show.
struct Heights {
  double x_height = 0;
  double capital = 0;  // or ascender; the only height if all letters have the same
  double descent = 0;
  double highest = 0;
  double lowest = 0;
};

// What the page's rows have in common.
struct Proportions {
  double x_height = 0;
  double capital = kUsualCapital;  // in x-heights
  double descent = kUsualDescent;
};

// Joins marks that stand above each other, as the parts of a broken letter or a Chinese character do, and
// leaves out punctuation.
std::vector<Rect> letters_of(const Row &row) {
  std::vector<Rect> letters;
  letters.reserve(row.marks.size());
  for (const Rect &mark : row.marks) {
    if (!letters.empty() &&
        2 * letters.back().x_overlap(mark) > std::min(letters.back().width(), mark.width())) {
      letters.back().include(mark);
    } else {
      letters.push_back(mark);
    }
  }
  std::erase_if(letters, [&](const Rect &letter) { return letter.height() < kLowestLetter * row.height; });
  return letters.empty() ? row.marks : letters;
}

struct Cluster {
  double value = 0;
  std::ptrdiff_t count = 0;
};

// The most values within a tenth of each other, among the sorted ones in [from, to).
Cluster densest(const std::vector<double> &values, double from, double to) {
  Cluster best;
  const auto stop = std::lower_bound(values.begin(), values.end(), to);
  auto end = std::lower_bound(values.begin(), stop, from);
  for (auto begin = end; begin != stop; ++begin) {
    while (end != stop && *end <= (1 + kTenth) * *begin + 0.5) {
      ++end;
    }
    if (end - begin > best.count) {
      best = {begin[(end - begin) / 2], end - begin};
    }
  }
  return best;
}

Heights measure(const Row &row, const std::vector<Rect> &letters, const Baseline &baseline,
                LineShapes &shapes) {
  Heights heights;
  for (const Rect &mark : row.marks) {
    const double y = baseline.y(mark.centre_x());
    heights.highest = std::max(heights.highest, y - mark.top);
    heights.lowest = std::max(heights.lowest, mark.bottom - y);
  }
  std::vector<double> tops;
  std::vector<double> descents;
  tops.reserve(letters.size());
  for (const Rect &letter : letters) {
    const double y = baseline.y(letter.centre_x());
    tops.push_back(std::max(y - letter.top, 1.0));
    if (letter.bottom - y > kLeastDescent * row.height) {
      descents.push_back(letter.bottom - y);
    }
  }
  std::sort(tops.begin(), tops.end());
  const Cluster most = densest(tops, 0, HUGE_VAL);
  const Cluster lower = densest(tops, kLowestXHeight * most.value, kHighestXHeight * most.value);
  const Cluster higher = densest(tops, kLowestCapital * most.value, kHighestCapital * most.value);
  heights.capital = most.value;
  if (4 * lower.count >= most.count && lower.count >= higher.count) {
    heights.x_height = lower.value;
  } else if (12 * higher.count >= most.count) {
    heights.x_height = most.value;
    heights.capital = higher.value;
  }
  heights.descent = median(descents);
  if (heights.x_height > 0) {
    shapes.ascenders +=
        tops.end() - std::lower_bound(tops.begin(), tops.end(), kLowestCapital * heights.x_height);
    shapes.descenders += std::ssize(descents);
  }
  return heights;
}

Proportions proportions_of(const std::vector<Row> &rows, const std::vector<Heights> &all) {
  std::vector<std::pair<double, double>> x_heights;
  std::vector<std::pair<double, double>> capitals;
  std::vector<std::pair<double, double>> descents;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (const Heights &heights = all[i]; heights.x_height > 0 && rows[i].letters >= 8) {
      x_heights.emplace_back(heights.x_height, rows[i].letters);
      capitals.emplace_back(heights.capital / heights.x_height, rows[i].letters);
      if (heights.descent > 0) {
        descents.emplace_back(heights.descent / heights.x_height, rows[i].letters);
      }
    }
  }
  Proportions page{weighted_median(x_heights)};
  page.capital = capitals.empty() ? page.capital : weighted_median(capitals);
  page.descent = descents.empty() ? page.descent : weighted_median(descents);
  return page;
}

Heights complete(Heights heights, const Proportions &page) {
  if (heights.x_height == 0 && std::abs(heights.capital - page.x_height) < kTenth * page.x_height) {
    heights.x_height = heights.capital;
    heights.capital *= page.capital;
  } else if (heights.x_height == 0) {
    heights.x_height = heights.capital / page.capital;
  }
  // A deeper one is a letter that touches the next line.
  if (heights.descent == 0 || heights.descent > kDeepestDescent * heights.x_height) {
    heights.descent = page.descent * heights.x_height;
  }
  return heights;
}

int side_margin(double x_height, int64_t marks) {
  return static_cast<int>(std::max((marks == 1 ? kMarginBesideLoneMark : kMarginBeside) * x_height, 1.0));
}

TextLine line_of(const Row &row, const Baseline &baseline, const Heights &heights) {
  TextLine line;
  Rect ink = row.marks.front();
  line.marks.reserve(row.marks.size());
  for (const Rect &mark : row.marks) {
    ink.include(mark);
    line.marks.push_back({mark.left, mark.top, mark.width(), mark.height()});
  }
  const double x_height = heights.x_height;
  const int side = side_margin(x_height, std::ssize(row.marks));
  line.left = ink.left - side;
  line.width = ink.width() + 2 * side;
  for (int i = 0; i <= kLastKnot; ++i) {
    const double x = static_cast<double>(line.left) + static_cast<double>(line.width) * i / kLastKnot;
    line.baseline[i] = static_cast<float>(baseline.y(x));
  }
  const double above = std::clamp(heights.highest, heights.capital, heights.capital + kAccent * x_height);
  const double below = std::clamp(heights.lowest, heights.descent, heights.descent + kDeepTail * x_height);
  line.above = static_cast<float>(above + kMargin * x_height);
  line.below = static_cast<float>(below + kMargin * x_height);
  line.x_height = static_cast<float>(x_height);
  line.ascent = static_cast<float>(heights.capital - x_height);
  line.descent = static_cast<float>(heights.descent);
  return line;
}

bool is_dot_on_baseline(const Box &mark, const TextLine &line) {
  const double rise =
      line.baseline_at(static_cast<double>(mark.left)) - static_cast<double>(mark.top + mark.height);
  return static_cast<double>(std::max(mark.width, mark.height)) <= kLargestDot * line.x_height + 1 &&
         rise > -kLargestDot * line.x_height && rise < line.x_height / 2;
}

// Or a few that touch, at any height.
bool is_dot(const Box &mark, const TextLine &line) {
  const double rise = line.baseline_at(static_cast<double>(mark.left)) - static_cast<double>(mark.top);
  return static_cast<double>(mark.height) <= kLargestDot * line.x_height + 1 &&
         static_cast<double>(mark.width) <= 2 * double{line.x_height} &&
         rise > -kLargestDot * line.x_height && rise < line.x_height + line.ascent / 2;
}

// Removes the bits of a dashed or broken rule that lie below the line, or above a space which they would
// bridge.
void drop_bits_of_rules(std::vector<Box> &marks, const TextLine &line) {
  const auto is_off_line = [&](const Box &mark) {
    const double baseline = line.baseline_at(static_cast<double>(mark.left));
    const bool is_flat =
        mark.width >= mark.height && static_cast<double>(mark.height) < kLargestDot * line.x_height;
    return static_cast<double>(mark.top + mark.height) <=
               baseline - line.x_height - (is_flat ? 0 : line.ascent) ||
           static_cast<double>(mark.top) >= baseline + line.descent;
  };
  std::vector<Box> kept;
  kept.reserve(marks.size());
  const auto near = static_cast<int64_t>(line.x_height);
  int64_t reached = INT32_MIN;
  auto next = marks.begin();
  for (auto mark = marks.begin(); mark != marks.end(); ++mark) {
    next = std::find_if_not(std::max(next, mark), marks.end(), is_off_line);
    reached = next == mark ? std::max(reached, mark->left + mark->width) : reached;
    const bool is_underline =
        next != mark && mark->width >= 2 * mark->height &&
        static_cast<double>(mark->top) > line.baseline_at(static_cast<double>(mark->left));
    if (is_underline) {
      continue;
    }
    if (mark->left < reached + near ||
        (next != marks.end() && mark->left + mark->width + near > next->left)) {
      kept.push_back(*mark);
    }
  }
  if (!kept.empty()) {
    marks = std::move(kept);
  }
}

// Removes each run of dots that leads the eye along the line. Returns the left edges of the marks after them.
std::vector<int64_t> drop_leaders(std::vector<Box> &marks, const TextLine &line) {
  std::vector<Box> kept;
  std::vector<int64_t> ends;
  for (auto first = marks.begin(); first != marks.end();) {
    auto end = std::find_if(first, marks.end(), [&](const Box &mark) { return !is_dot(mark, line); });
    if (end - first < kLeastRaisedDots) {
      end =
          std::find_if(first, marks.end(), [&](const Box &mark) { return !is_dot_on_baseline(mark, line); });
    }
    const bool is_leader = end - first >= kLeastLeaderDots && end - first < std::ssize(marks) &&
                           static_cast<double>(end[-1].left - first->left) >= kShortestLeader * line.x_height;
    if (is_leader && end != marks.end()) {
      ends.push_back(end->left);
    }
    const auto next = end == marks.end() ? end : end + 1;
    kept.insert(kept.end(), is_leader ? end : first, next);
    first = next;
  }
  marks = std::move(kept);
  return ends;
}

using Marks = std::vector<Box>::iterator;

// A word of a few marks that stand on the baseline and are far too tall for the strip, as the number in a
// heading may be. Returns its end, or `first` if none starts there.
Marks end_of_oversized(Marks first, const std::vector<Box> &marks, const TextLine &line) {
  const auto is_oversized = [&](const Box &mark) {
    const double baseline = line.baseline_at(static_cast<double>(mark.left));
    return baseline - static_cast<double>(mark.top) > kOversized * (line.x_height + line.ascent) &&
           std::abs(static_cast<double>(mark.top + mark.height) - baseline) < kLargestDot * line.x_height &&
           5 * mark.width > mark.height && mark.width < mark.height;
  };
  if (!is_oversized(*first)) {
    return first;
  }
  const auto is_letter = [&](const Box &mark) {
    return static_cast<double>(2 * mark.height) >= line.x_height;
  };
  const auto space = static_cast<int64_t>(line.x_height / 2);
  int64_t right = first->left;
  auto end = first;
  for (; end != marks.end() && end->left < right + space; ++end) {
    if (is_letter(*end) && !is_oversized(*end)) {
      return first;
    }
    right = std::max(right, end->left + end->width);
  }
  const bool follows_letter = std::any_of(
      marks.begin(), std::vector<Box>::const_iterator(first),
      [&](const Box &mark) { return is_letter(mark) && mark.left + mark.width + space > first->left; });
  return follows_letter || end - first == std::ssize(marks) ? first : end;
}

void fit_strip_to_capitals(TextLine &line) {
  const auto factor = static_cast<float>(reach_of_ink(line, 1).first) / (line.x_height + line.ascent);
  for (float *length : {&line.above, &line.below, &line.x_height, &line.ascent, &line.descent}) {
    *length *= factor;
  }
}

}  // namespace

std::pair<double, double> reach_of_ink(const TextLine &line, double share) {
  std::vector<double> rises;
  std::vector<double> drops;
  for (const Box &mark : line.marks) {
    const double baseline = line.baseline_at(static_cast<double>(2 * mark.left + mark.width) / 2);
    rises.push_back(baseline - static_cast<double>(mark.top));
    drops.push_back(static_cast<double>(mark.top + mark.height) - baseline);
  }
  return {std::max<double>(quantile(rises, share), line.x_height), std::max(quantile(drops, share), 0.0)};
}

LineShapes shape_lines(const std::vector<Row> &rows, const Warp &warp, bool has_signs) {
  LineShapes shapes;
  std::vector<Baseline> baselines;
  std::vector<Heights> heights;
  for (const Row &row : rows) {
    const std::vector<Rect> letters = letters_of(row);
    Rect ends = letters.front();
    ends.include(letters.back());
    // Feet among signs would tilt the line, so there it follows the page.
    baselines.push_back(
        fit_baseline(letters, row.height, warp.slope_in(ends), has_signs ? 1 : Baseline::kTerms));
    heights.push_back(measure(row, letters, baselines.back(), shapes));
  }
  const Proportions page = proportions_of(rows, heights);
  shapes.lines.reserve(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    shapes.lines.push_back(line_of(rows[i], baselines[i], complete(heights[i], page)));
  }
  return shapes;
}

bool has_narrow_letters(const TextLine &line) {
  constexpr double kWidestNarrowLetter = 0.4;  // in heights of a capital; most are 0.5 to 0.7
  constexpr double kSmallPrint = 8;  // x-height in pixels; what is narrow there is mostly pieces of letters
  const double capital = line.x_height + line.ascent;
  int letters = 0;
  int narrow = 0;
  for (const Box &mark : line.marks) {
    if (static_cast<double>(2 * mark.height) >= capital) {
      ++letters;
      narrow += static_cast<double>(mark.width) < kWidestNarrowLetter * capital ? 1 : 0;
    }
  }
  return line.x_height >= kSmallPrint && letters >= 3 && 2 * narrow > letters;
}

void fit_strip_to_ink(TextLine &line) {
  constexpr double kOuterMarks = 0.9;
  constexpr double kMarginOfInk = 0.4;  // a share of its height
  const auto [rise, drop] = reach_of_ink(line, kOuterMarks);
  const double margin = kMarginOfInk * (rise + drop);
  if (rise + drop + 2 * margin < line.above + line.below) {
    line.above = static_cast<float>(rise + margin);
    line.below = static_cast<float>(drop + margin);
  }
}

void fit_strip_to_signs(TextLine &line, const Writing &writing) {
  constexpr double kOuterMarks = 0.98;
  constexpr double kMarginOfInk = 0.18;  // a share of its height
  constexpr double kMarginBelowLoops = 0.33;
  constexpr double kLeastDrop = 0.2;  // of the rise
  const auto [rise, own_drop] = reach_of_ink(line, kOuterMarks);
  const double drop = std::max(own_drop, kLeastDrop * rise);
  line.above = static_cast<float>(rise + kMarginOfInk * (rise + drop));
  const double margin_below = writing.letters == Writing::Letters::looped ? kMarginBelowLoops : kMarginOfInk;
  line.below = static_cast<float>(drop + margin_below * (rise + drop));
}

void set_ends(TextLine &line, int64_t left, int64_t right) {
  std::array<float, TextLine::kKnots> baseline{};
  for (int i = 0; i <= kLastKnot; ++i) {
    baseline[i] =
        line.baseline_at(static_cast<double>(left) + static_cast<double>(right - left) * i / kLastKnot);
  }
  line.left = left;
  line.width = right - left;
  line.baseline = baseline;
}

std::vector<TextLine> split_at_wide_spaces(std::vector<TextLine> lines, bool has_signs) {
  std::vector<TextLine> pieces;
  pieces.reserve(lines.size());
  for (TextLine &line : lines) {
    std::vector<Box> marks = std::exchange(line.marks, {});
    const int64_t start = marks.front().left;
    drop_bits_of_rules(marks, line);
    const std::vector<int64_t> leader_ends = drop_leaders(marks, line);
    const auto is_apart = [&](const Box &mark, int64_t right) {
      return static_cast<double>(mark.left - right) >= kWideSpace * line.x_height ||
             (mark.left > right && std::binary_search(leader_ends.begin(), leader_ends.end(), mark.left));
    };
    // In other scripts, a letter such as alef may tower over the rest.
    const auto oversized_until = [&](Marks first) {
      return has_signs ? first : end_of_oversized(first, marks, line);
    };
    for (auto first = marks.begin(), end = first; first != marks.end(); first = end) {
      int64_t right = first->left;
      const auto oversized = oversized_until(first);
      const auto starts_piece = [&](Marks mark) {
        return oversized != first ? mark == oversized
                                  : is_apart(*mark, right) || oversized_until(mark) != mark;
      };
      for (; end != marks.end() && !starts_piece(end); ++end) {
        right = std::max(right, end->left + end->width);
      }
      TextLine &piece = pieces.emplace_back(line);
      piece.marks.assign(first, end);
      if (oversized != first) {
        fit_strip_to_capitals(piece);
      }
      const int64_t side = side_margin(piece.x_height, end - first);
      set_ends(piece, first->left == start ? std::min(line.left, start - side) : first->left - side,
               right + side);
      line.continues_line = true;
      line.starts_block = false;
      line.starts_paragraph = false;
    }
  }
  return pieces;
}

}  // namespace gpuimg::layout
