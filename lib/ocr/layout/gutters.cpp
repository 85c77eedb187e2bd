// A gutter shows as a margin: fragments that start one below the other, with white to their left all the way.
// Lists and tables have such margins too, but the text on one side of theirs is short.
#include <tuple>

#include "core/quantile.hpp"
#include "ocr/layout/gutter_rules.hpp"
#include "ocr/layout/insets.hpp"
#include "ocr/layout/links.hpp"
#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

// In letter heights.
constexpr double kNarrowestGutter = 1.2;
constexpr double kWidestSpace = 2.5;
constexpr double kMarginTolerance = 0.5;
constexpr double kStep = 2;
constexpr double kLongestInterruption = 60;
constexpr double kOffBaseline = 0.35;
constexpr double kSpaceInEntry = 1.4;

constexpr double kOtherType = 1.5;
// Quantiles over a margin's rows: of the gaps before them, and of the lengths of their text.
constexpr double kNarrowGaps = 0.2;
constexpr double kLongRuns = 0.7;
// Shares of a gutter's width from which a gap counts as part of it: beside its columns, and beyond them.
constexpr double kLikeGutter = 0.7;
constexpr double kJustLikeGutter = 0.95;

struct Margin {
  std::vector<int> starts;  // fragments that begin at it
  std::vector<Rect> white;  // beside it, up to whatever crosses it
};

class GutterFinder {
 public:
  GutterFinder(const Fragments &page, const std::vector<Rect> &upright_rules, Links &links)
      : pieces_(page.pieces),
        text_(page.text),
        walls_(page.walls),
        size_(page.size),
        has_signs_(page.writing.has_signs()),
        links_(links),
        first_before_(links.before),
        grid_(text_, [](const Fragment &fragment) { return fragment.box; }),
        rules_(upright_rules, [](const Rect &rule) { return rule; }),
        seen_(text_.size()) {}

  // From left to right, so that the text before a margin is measured only as far as its own column's edge.
  // Returns the x at which columns of prose begin.
  std::vector<int> run() && {
    std::vector<Margin> undecided;
    for (int i = 0; i < std::ssize(text_); ++i) {
      if (!seen_[i] && gap_before(i) >= kNarrowestGutter * size_ && text_[i].height < 2 * size_) {
        Margin margin{{i}};
        follow(margin, -1);
        follow(margin, 1);
        if (!try_gutter(margin) && margin.starts.size() > 1) {
          undecided.push_back(std::move(margin));
        }
      }
    }
    for (const Margin &margin : undecided) {
      if (is_under_gutter(margin)) {
        try_gutter(margin);
      }
    }
    return std::move(gutters_);
  }

 private:
  // 0 at the start of a line.
  [[nodiscard]] int gap_before(int i) const {
    return links_.before[i] < 0 ? 0 : text_[i].box.left - text_[links_.before[i]].box.right;
  }

  // Step by step up or down, moving with the margin if it slants.
  void follow(Margin &margin, int direction) {
    const int step = static_cast<int>(kStep * size_);
    const int tolerance = static_cast<int>(kMarginTolerance * size_);
    const int narrowest = static_cast<int>(kNarrowestGutter * size_);
    int edge = text_[margin.starts.front()].box.left;
    int y = static_cast<int>(text_[margin.starts.front()].head.middle()) - (direction < 0 ? step : 0);
    for (int last_start = y; std::abs(y - last_start) < kLongestInterruption * size_; y += direction * step) {
      Rect white{edge - narrowest, y, edge - tolerance, y + step};
      std::vector<int> starts;
      grid_.for_each({white.left, y, edge + tolerance, y + step}, [&](int i) {
        const Rect &box = text_[i].box;
        if (box.left >= white.right) {
          starts.push_back(i);
        } else if (direction < 0) {
          white.top = std::max(white.top, box.bottom);
        } else {
          white.bottom = std::min(white.bottom, box.top);
        }
      });
      for (const int i : starts) {
        const double middle = text_[i].head.middle();
        if (middle >= white.top && middle < white.bottom && i != margin.starts.front()) {
          margin.starts.push_back(i);
          seen_[i] = true;
          edge = (edge + text_[i].box.left) / 2;
          last_start = y;
        }
      }
      margin.white.push_back(white);
      if (white.height() < step) {
        return;
      }
    }
  }

  // How far the text runs on from fragment i without a gap of `gap` pixels, in letter heights.
  [[nodiscard]] double run_of_text(int i, const std::vector<int> &onward, double gap) const {
    Rect run = text_[i].box;
    for (int next = onward[i]; next >= 0 && run.width() < 2 * kProseWidth * size_; next = onward[next]) {
      if (-run.x_overlap(text_[next].box) >= gap) {
        break;
      }
      run.include(text_[next].box);
    }
    return run.width() / size_;
  }

  [[nodiscard]] bool is_under_gutter(const Margin &margin) const {
    return std::any_of(gutters_.begin(), gutters_.end(), [&](int x) {
      return std::abs(text_[margin.starts.front()].box.left - x) <= kMarginTolerance * size_;
    });
  }

  bool try_gutter(const Margin &margin) {
    const MarginMeasures measures = measure(margin);
    const GutterRule rule = measures.width > 0 ? gutter_rule(measures) : GutterRule::none;
    if (rule == GutterRule::prose && !measures.is_under_gutter) {
      gutters_.push_back(text_[margin.starts.front()].box.left);
    }
    if (rule != GutterRule::none) {
      cut(margin, measures.width * size_, rule);
    }
    return rule != GutterRule::none;
  }

  // Pages that stand side by side in a frame, as in a court transcript, may number their lines.
  [[nodiscard]] int past_line_number(int start) const {
    const int next = links_.after[start];
    if (next < 0 || text_[start].box.width() > kWidestSpace * size_ ||
        gap_before(next) > 2 * kWideGutter * size_) {
      return start;
    }
    const Rect &first = pieces_[text_[start].first].blob->box;
    bool follows_rule = false;
    rules_.for_each({first.left - static_cast<int>(kWideGutter * size_), first.top, first.left, first.bottom},
                    [&](int) { follows_rule = true; });
    return follows_rule ? next : start;
  }

  // The shorter and the longer of the usual runs of text on the two sides.
  [[nodiscard]] std::pair<double, double> runs_beside(const Margin &margin, double gap) const {
    std::vector<double> lefts;
    std::vector<double> rights;
    for (const int i : margin.starts) {
      rights.push_back(run_of_text(past_line_number(i), links_.after, gap));
      if (first_before_[i] >= 0) {
        lefts.push_back(run_of_text(first_before_[i], links_.before, gap));
      }
    }
    return std::minmax({quantile(lefts, kLongRuns), quantile(rights, kLongRuns)});
  }

  [[nodiscard]] MarginMeasures measure(const Margin &margin) const {
    MarginMeasures found{.rows = static_cast<int>(margin.starts.size()),
                         .is_under_gutter = is_under_gutter(margin)};
    std::vector<double> gaps;
    for (const int i : margin.starts) {
      if (first_before_[i] >= 0) {
        gaps.push_back(text_[i].box.left - text_[first_before_[i]].box.right);
      }
      const double miss = miss_of_word_before(text_[i]);
      found.rows_beside += miss < HUGE_VAL ? 1 : 0;
      found.rows_astray += !has_signs_ && miss < HUGE_VAL && miss > kOffBaseline * size_ ? 1 : 0;
    }
    found.width = quantile(gaps, kNarrowGaps) / size_;
    // Spaces nearly as wide as this one part the cells of a table.
    const double cell_gap = std::clamp(kLikeGutter * found.width, kWidestSpace, kWideGutter);
    std::tie(found.shorter_text, found.longer_text) = runs_beside(margin, cell_gap * size_);
    std::tie(found.shorter_entry, found.longer_entry) = runs_beside(margin, kSpaceInEntry * size_);
    return found;
  }

  // How far the baseline of a word to the left is off, in pixels; infinite if there is none.
  [[nodiscard]] double miss_of_word_before(const Fragment &start) const {
    const Rect window{
        start.box.left - static_cast<int>(2 * kWideGutter * size_), static_cast<int>(start.head.top),
        start.box.left - static_cast<int>(kNarrowestGutter * size_), static_cast<int>(start.head.bottom)};
    double miss = HUGE_VAL;
    grid_.for_each(window, [&](int other) {
      const Rect between{text_[other].box.right, window.top, start.box.left, window.bottom};
      if (text_[other].is_word() &&
          std::none_of(walls_.begin(), walls_.end(), [&](const Rect &wall) { return wall.meets(between); })) {
        const auto [lower, higher] = std::minmax({text_[other].height, start.height});
        const bool differs = start.is_word() && higher > kOtherType * lower;
        miss = std::min(miss, differs ? size_ : std::abs(text_[other].tail.bottom - start.head.bottom));
      }
    });
    return miss;
  }

  // The margin's starts, without a first or last one that stands apart.
  [[nodiscard]] Rect extent_of(const Margin &margin) const {
    std::vector<int> levels;
    levels.reserve(margin.starts.size());
    for (const int i : margin.starts) {
      levels.push_back(static_cast<int>(text_[i].head.middle()));
    }
    std::sort(levels.begin(), levels.end());
    const auto end = [&](int outer, int inner) {
      return std::abs(outer - inner) > 2 * kStep * size_ ? inner : outer;
    };
    return {0, end(levels[0], levels[1]), 0, end(levels.back(), levels.end()[-2]) + 1};
  }

  void cut(const Margin &margin, double width, GutterRule rule) {
    const Rect extent = extent_of(margin);
    for (const int i : margin.starts) {
      // The longest lines of a ragged column leave far less white than most.
      if (rule == GutterRule::prose && text_[i].head.middle() >= extent.top &&
          text_[i].head.middle() < extent.bottom) {
        links_.cut_before(i);
      }
      links_.starts_column[i] = rule != GutterRule::notes;
      links_.follows_gutter[i] = links_.follows_gutter[i] || links_.before[i] < 0;
    }
    for (const Rect &white : margin.white) {
      // Above and below the columns, a space may happen to lie in line with their gutter.
      const double least_gap = std::min((white.y_overlap(extent) > 0 ? kLikeGutter : kJustLikeGutter) * width,
                                        kWideGutter * size_);
      const Rect beyond{white.right, white.top, white.right + static_cast<int>(kLongestInterruption * size_),
                        white.bottom};
      grid_.for_each(beyond, [&](int i) {
        const double middle = text_[i].head.middle();
        const int gap = gap_before(i);
        if (gap >= least_gap && text_[i].box.left >= white.right && text_[i].box.left - gap <= white.right &&
            middle >= white.top && middle < white.bottom) {
          links_.cut_before(i);
          links_.follows_gutter[i] = true;
        }
      });
    }
  }

  const std::vector<Piece> &pieces_;
  const std::vector<Fragment> &text_;
  const std::vector<Rect> &walls_;
  double size_;
  bool has_signs_;
  Links &links_;
  std::vector<int> first_before_;  // before any cut
  RectGrid grid_;
  RectGrid rules_;
  std::vector<bool> seen_;
  std::vector<int> gutters_;
};

void cut_at_walls(const Fragments &page, Links &links) {
  const RectGrid walls(page.walls, [](const Rect &wall) { return wall; });
  for (int i = 0; i < std::ssize(page.text) && !page.walls.empty(); ++i) {
    const Rect &box = page.text[i].box;
    const int from = links.before[i] < 0 ? box.left - static_cast<int>(kWidestSpace * page.size)
                                         : std::min(page.text[links.before[i]].box.right, box.left - 1);
    walls.for_each({from, box.top, box.left, box.bottom}, [&](int) {
      links.cut_before(i);
      links.follows_gutter[i] = true;
      links.starts_column[i] = true;
    });
  }
}

}  // namespace

void cut_at_gutters(const Fragments &page, const std::vector<Rect> &upright_rules, Links &links) {
  cut_at_walls(page, links);
  const std::vector<int> gutters = GutterFinder(page, upright_rules, links).run();
  if (!page.writing.has_signs()) {
    cut_beside_insets(page, gutters, links);
  }
}

}  // namespace gpuimg::layout
