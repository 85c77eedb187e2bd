#include "ocr/structure/line_flow.hpp"

#include <numeric>

#include "ocr/structure/passages.hpp"
#include "ocr/structure/side_captions.hpp"

namespace gpuimg::structure {
namespace {

// In ems.
constexpr double kAfterMarker = 4.5;
constexpr double kWidestSpace = 3;
constexpr double kDeepestOverlap = 0.7;
constexpr double kNextRow = 1.8;

constexpr size_t kMostLines = 400;  // for work that grows faster than their number

bool is_label(const LevelPage &page, const Line &line) {
  const std::string &text = page.words[line.words[0]].text();
  return line.words.size() == 1 ? marker_of(text) != Marker::none || section_depth(text) > 0
                                : line.words.size() == 2 && starts_caption(text_of(page, line.words));
}

void move_to_start(Line &piece, Line &line) {
  line.words.insert(line.words.begin(), piece.words.begin(), piece.words.end());
  line.x.include(piece.x);
  piece.words.clear();
}

// The nearest one on its right that is within `reach` ems; null if there is none.
Line *line_after(const Line &piece, std::span<Line> lines, double reach) {
  Line *nearest = nullptr;
  for (Line &line : lines) {
    const double gap = line.x.from - piece.x.to;
    if (std::abs(line.y - piece.y) < kSameHeight * std::max(piece.em, line.em) && !line.words.empty() &&
        gap > -kDeepestOverlap * line.em && gap < reach * line.em && line.x.from > piece.x.middle() &&
        (nearest == nullptr || line.x.from < nearest->x.from)) {
      nearest = &line;
    }
  }
  return nearest;
}

// Whether the gap between two pieces lies within a column: a row next to it runs across it, and none has it
// too.
bool is_bridged(const Line &left, const Line &right, std::span<const Line> lines) {
  const double middle = (left.x.to + right.x.from) / 2;
  bool has_bridge = false;
  for (const int way : {-1, 1}) {
    Span row;
    bool is_crossed = false;
    for (const Line &line : lines) {
      const double step = way * (line.y - left.y) / left.em;
      if (step > kSameHeight && step < kNextRow && line.x.overlap({left.x.from, right.x.to}) > 0) {
        row.include(line.x);
        is_crossed = is_crossed || line.x.holds(middle);
      }
    }
    if (!is_crossed && row.holds(middle)) {
      return false;
    }
    has_bridge = has_bridge || is_crossed;
  }
  return has_bridge;
}

// A PDF's bullets and numbers may come as a column of their own, and the words of a loose line one by one.
void join_pieces(const LevelPage &page, std::vector<Line> &lines) {
  constexpr size_t kReach = 120;  // lines in reading order
  for (size_t i = 0; i < lines.size(); ++i) {
    Line &line = lines[i];
    const size_t first = i - std::min(i, kReach);
    const std::span near = std::span(lines).subspan(first, std::min(2 * kReach, lines.size() - first));
    const bool labels = is_label(page, line);
    Line *next = line_after(line, near, labels ? kAfterMarker : kWidestSpace);
    if (next != nullptr && (labels || (next == &line + 1 && next->block == line.block) ||
                            (line.is_own && is_bridged(line, *next, near)))) {
      move_to_start(line, *next);
    }
  }
  std::erase_if(lines, [](const Line &line) { return line.words.empty(); });
}

// pdftotext may put off a short or indented line until after those under it, or change between two columns
// halfway down. Here each line waits for those that must come first, and the order is otherwise kept.
class LineOrder {
 public:
  LineOrder(const LevelPage &page, const std::vector<Line> &lines)
      : page_(page), lines_(lines), downwards_(lines.size()), ranks_(lines.size()) {
    std::iota(downwards_.begin(), downwards_.end(), 0);
    std::stable_sort(downwards_.begin(), downwards_.end(),
                     [&](size_t a, size_t b) { return lines[a].y < lines[b].y; });
    for (size_t rank = 0; rank < lines.size(); ++rank) {
      ranks_[downwards_[rank]] = rank;
    }
  }

  [[nodiscard]] std::vector<Line> sorted() const {
    std::vector<Line> ordered;
    std::vector<bool> is_seen(lines_.size());
    for (size_t first = 0; first < lines_.size(); ++first) {
      for (std::vector<size_t> waiting(is_seen[first] ? 0 : 1, first); !waiting.empty();) {
        is_seen[waiting.back()] = true;
        size_t other = first;
        while (other < lines_.size() && (is_seen[other] || !must_precede(other, waiting.back()))) {
          ++other;
        }
        if (other < lines_.size()) {
          waiting.push_back(other);
        } else {
          ordered.push_back(lines_[waiting.back()]);
          waiting.pop_back();
        }
      }
    }
    return ordered;
  }

 private:
  [[nodiscard]] bool must_precede(size_t first, size_t second) const {
    constexpr double kNarrowestColumn = 14;  // ems
    const Line &a = lines_[first];
    const Line &b = lines_[second];
    const bool is_first = a.x.overlap(b.x) > 0
                              ? a.y < b.y - kSameHeight * b.em && a.x.overlap(b.x) > b.em / 4
                              : (a.x.from < b.x.from) == (b.direction != TextDirection::right_to_left) &&
                                    std::min(a.x.length(), b.x.length()) > kNarrowestColumn * page_.em &&
                                    !are_parted(first, second);
    return is_first && !page_.words[a.words[0]].is_turned && !page_.words[b.words[0]].is_turned;
  }

  // Of two lines in different columns: whether a line or some white runs across both, at a height between
  // them.
  [[nodiscard]] bool are_parted(size_t first, size_t second) const {
    constexpr double kWidestStep = 3.5;  // ems
    for (size_t rank = std::min(ranks_[first], ranks_[second]);
         rank < std::max(ranks_[first], ranks_[second]); ++rank) {
      const Line &line = lines_[downwards_[rank + 1]];
      if (line.y - lines_[downwards_[rank]].y > kWidestStep * page_.em ||
          std::min(line.x.overlap(lines_[first].x), line.x.overlap(lines_[second].x)) > 0) {
        return true;
      }
    }
    return false;
  }

  const LevelPage &page_;
  const std::vector<Line> &lines_;
  std::vector<size_t> downwards_;
  std::vector<size_t> ranks_;  // of each line, in that order
};

}  // namespace

std::vector<Line> flowing_lines(const LevelPage &page, const std::vector<bool> &is_taken) {
  std::vector<Line> lines;
  for (const Line &whole : page.lines) {
    for (auto word = whole.words.begin(); word != whole.words.end();) {
      const auto is_out = [&](int index) { return is_taken[index]; };
      const auto first = std::find_if_not(word, whole.words.end(), is_out);
      word = std::find_if(first, whole.words.end(), is_out);
      if (first != word) {
        lines.push_back(part_of(page, whole, {first, word}));
      }
    }
  }
  join_pieces(page, lines);
  const auto own = std::count_if(lines.begin(), lines.end(), [](const Line &line) { return line.is_own; });
  if (2 * own > std::ssize(lines) && lines.size() < kMostLines) {
    lines = LineOrder(page, lines).sorted();
  }
  part_captions(page, lines);
  return lines;
}

}  // namespace gpuimg::structure
