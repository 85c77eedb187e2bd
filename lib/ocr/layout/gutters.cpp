// A gutter shows as a margin: fragments that start one below the other, with white to their left all the way.
// Lists and tables have such margins too, but the text on one side of theirs is short.
#include "core/quantile.hpp"
#include "ocr/layout/links.hpp"
#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

// In letter heights.
constexpr double kNarrowestGutter = 1.2;
constexpr double kWidestSpace = 2.5;
constexpr double kWideGutter = 4;
constexpr double kMarginTolerance = 0.5;
constexpr double kStep = 2;
constexpr double kLongestInterruption = 60;
constexpr double kProseWidth = 14;
constexpr double kEntryWidth = 5;

struct Margin {
  std::vector<int> starts;  // fragments that begin at it
  std::vector<Rect> white;  // beside it, up to whatever crosses it
};

class GutterFinder {
 public:
  GutterFinder(const Fragments &page, Links &links)
      : text_(page.text),
        size_(page.size),
        links_(links),
        first_before_(links.before),
        grid_(text_, [](const Fragment &fragment) { return fragment.box; }),
        seen_(text_.size()) {}

  // From left to right, so that the text before a margin is measured only as far as its own column's edge.
  void run() {
    for (int i = 0; i < std::ssize(text_); ++i) {
      if (!seen_[i] && gap_before(i) >= kNarrowestGutter * size_ && text_[i].height < 2 * size_) {
        Margin margin{{i}};
        follow(margin, -1);
        follow(margin, 1);
        if (const double width = gutter_width(margin); width > 0) {
          cut(margin, width);
        }
      }
    }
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

  // In pixels, or 0 if the margin is not a column's.
  [[nodiscard]] double gutter_width(const Margin &margin) const {
    std::vector<double> gaps;
    for (const int i : margin.starts) {
      if (first_before_[i] >= 0) {
        gaps.push_back(text_[i].box.left - text_[first_before_[i]].box.right);
      }
    }
    const double width = quantile(gaps, 0.2);
    // Spaces nearly as wide as this one part the cells of a table.
    const double cell_gap = std::clamp(0.7 * width, kWidestSpace * size_, kWideGutter * size_);
    std::vector<double> lefts;
    std::vector<double> rights;
    for (const int i : margin.starts) {
      rights.push_back(run_of_text(i, links_.after, cell_gap));
      if (first_before_[i] >= 0) {
        lefts.push_back(run_of_text(first_before_[i], links_.before, cell_gap));
      }
    }
    const size_t rows = margin.starts.size();
    const auto [shorter, longer] = std::minmax({quantile(lefts, 0.7), quantile(rights, 0.7)});
    const bool is_wide = width >= kWideGutter * size_;
    const bool is_prose = shorter >= kProseWidth && rows >= (is_wide ? 3 : width >= 2 * size_ ? 5 : 7);
    const bool is_index = rows >= 6 && shorter >= 2 * kEntryWidth && is_wide;
    const bool is_list_in_columns =
        longer <= 1.6 * shorter &&
        (is_index || (rows >= 3 && shorter >= kEntryWidth && width >= longer * size_));
    return is_prose || is_list_in_columns || is_beside_notes(margin) ? width : 0;
  }

  // Notes in the margin, captions and quotations do not keep to the baselines or the size of the text beside
  // them.
  [[nodiscard]] bool is_beside_notes(const Margin &margin) const {
    int beside = 0;
    int astray = 0;
    for (const int i : margin.starts) {
      const Fragment &start = text_[i];
      const Rect window{
          start.box.left - static_cast<int>(2 * kWideGutter * size_), static_cast<int>(start.head.top),
          start.box.left - static_cast<int>(kNarrowestGutter * size_), static_cast<int>(start.head.bottom)};
      double miss = HUGE_VAL;
      grid_.for_each(window, [&](int other) {
        if (text_[other].is_word()) {
          const auto [lower, higher] = std::minmax({text_[other].height, start.height});
          const bool differs = start.is_word() && higher > 1.5 * lower;
          miss = std::min(miss, differs ? size_ : std::abs(text_[other].tail.bottom - start.head.bottom));
        }
      });
      beside += miss < HUGE_VAL ? 1 : 0;
      astray += miss < HUGE_VAL && miss > 0.35 * size_ ? 1 : 0;
    }
    return margin.starts.size() >= 3 && astray >= 2 && 5 * astray >= 2 * beside;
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

  void cut(const Margin &margin, double width) {
    const Rect extent = extent_of(margin);
    for (const int i : margin.starts) {
      links_.follows_gutter[i] = links_.follows_gutter[i] || links_.before[i] < 0;
    }
    for (const Rect &white : margin.white) {
      // Above and below the columns, a space may happen to lie in line with their gutter.
      const double least_gap =
          std::min((white.y_overlap(extent) > 0 ? 0.7 : 0.95) * width, kWideGutter * size_);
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

  const std::vector<Fragment> &text_;
  double size_;
  Links &links_;
  std::vector<int> first_before_;  // before any cut
  RectGrid grid_;
  std::vector<bool> seen_;
};

}  // namespace

void cut_at_gutters(const Fragments &page, Links &links) {
  GutterFinder(page, links).run();
}

}  // namespace gpuimg::layout
