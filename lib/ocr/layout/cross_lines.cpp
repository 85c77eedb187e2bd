#include "ocr/layout/cross_lines.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/affine.hpp"
#include "core/quantile.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/line_shapes.hpp"
#include "ocr/layout/rect_grid.hpp"
#include "ocr/layout/scan.hpp"
#include "ocr/layout/turning.hpp"

namespace gpuimg::layout {
namespace {

constexpr size_t kMostBlobs = 100'000;
constexpr double kWholeCharacters = 0.9;  // a quantile of the blobs' sides
// In the size of the page's characters.
constexpr double kLowestLine = 0.3;
constexpr double kTallestLine = 5;
constexpr double kShortestLine = 1.2;
constexpr double kWhiteAroundNumber = 1.1;
constexpr double kLargestSpeck = 0.15;
constexpr double kTallestDigit = 0.85;
// In heights of a clump.
constexpr double kWidestGap = 0.45;
constexpr double kWidestSpace = 2.2;
constexpr double kLeastLength = 1.7;
constexpr double kWhiteBesideLine = 0.25;
constexpr double kWhiteBesideCharacter = 0.8;
constexpr double kNextLine = 1.3;
constexpr double kWidestDigit = 0.85;
constexpr double kLeastPair = 1.25;  // the width of two digits
constexpr double kLowestDigit = 0.85;

constexpr double kMostGrowth = 1.7;    // a clump's height over that of its largest mark
constexpr double kMostCrowded = 0.25;  // the share of a line's length that has other ink close beside it
constexpr size_t kLeastMarks = 3;
constexpr size_t kMostDigits = 4;

int side_of(const Rect &box) {
  return std::max(box.width(), box.height());
}

// Marks that stand close together in a row.
struct Clump {
  Rect box;  // without skew
  std::vector<int> marks;
  bool is_line = false;
  bool is_taken = false;  // into a line
};

class Finder {
 public:
  Finder(std::vector<Rect> marks, double slope, double size, bool takes_lone_clumps)
      : marks_(std::move(marks)),
        level_(without_skew(marks_, slope)),
        grid_(level_, [](const Rect &mark) { return mark; }),
        clump_of_(marks_.size(), -1),
        slope_(slope),
        size_(size) {
    std::vector<int> seeds;
    for (int i = 0; i < std::ssize(level_); ++i) {
      if (level_[i].height() >= std::max<double>(kLowestLine * size_, kLeastLetterHeight)) {
        seeds.push_back(i);
      }
    }
    std::stable_sort(seeds.begin(), seeds.end(),
                     [&](int a, int b) { return level_[a].height() > level_[b].height(); });
    for (const int seed : seeds) {
      if (clump_of_[seed] < 0) {
        grow_clump(seed);
      }
    }
    for (Clump &clump : clumps_) {
      clump.is_line = is_long(clump) ? crowded_share(clump, kWhiteBesideLine) <= kMostCrowded
                                     : takes_lone_clumps && is_lone(clump);
    }
  }

  // From the top down, and from the left where they are level.
  std::vector<Clump> lines() {
    const RectGrid grid(clumps_, [](const Clump &clump) { return clump.box; });
    std::vector<Clump> lines;
    for (Clump &clump : clumps_) {
      if (clump.is_line && !std::exchange(clump.is_taken, true)) {
        extend(lines.emplace_back(clump), grid);
      }
    }
    for (Clump &line : lines) {
      extend(line, grid);
      add_small_marks(line);
    }
    std::stable_sort(lines.begin(), lines.end(),
                     [](const Clump &a, const Clump &b) { return a.box.top < b.box.top; });
    for (auto first = lines.begin(), end = first; first != lines.end(); first = end) {
      end = std::find_if(first, lines.end(),
                         [&](const Clump &line) { return line.box.top > first->box.centre_y(); });
      std::stable_sort(first, end, [](const Clump &a, const Clump &b) { return a.box.left < b.box.left; });
    }
    return lines;
  }

  // Of those that are in no line.
  [[nodiscard]] std::vector<Clump> numbers() const {
    std::vector<Clump> found;
    for (const Clump &clump : clumps_) {
      const auto is_digit = [&](int mark) {
        // Digits that touch are as wide as a character, but lower.
        const Rect &box = level_[mark];
        return box.height() >= kLowestDigit * clump.box.height() &&
               (box.width() <= kWidestDigit * box.height() ||
                (box.height() <= kTallestDigit * size_ && box.width() >= kLeastPair * box.height()));
      };
      if (!clump.is_taken && !clump.marks.empty() && clump.marks.size() <= kMostDigits &&
          std::all_of(clump.marks.begin(), clump.marks.end(), is_digit)) {
        found.push_back(clump);
      }
    }
    return found;
  }

  [[nodiscard]] TextLine shape_of(const Clump &clump) const {
    constexpr double kUsualLetter = 0.8;  // of the clump's height
    Row row{clump.box, clump.box.centre_y(), kUsualLetter * clump.box.height(),
            static_cast<int>(clump.marks.size())};
    for (const int mark : clump.marks) {
      row.marks.push_back(marks_[mark]);
    }
    std::stable_sort(row.marks.begin(), row.marks.end(),
                     [](const Rect &a, const Rect &b) { return a.left < b.left; });
    TextLine line = shape_lines({row}, Warp(slope_)).lines.front();
    fit_strip_to_ink(line);
    return line;
  }

 private:
  static std::vector<Rect> without_skew(std::vector<Rect> marks, double slope) {
    for (Rect &mark : marks) {
      mark = mark.moved(0, -static_cast<int>(std::lround(slope * mark.centre_x())));
    }
    return marks;
  }

  // One that grows far higher than its first mark is in the page's main text, and is left without marks.
  void grow_clump(int seed) {
    const auto index = static_cast<int>(clumps_.size());
    Clump &clump = clumps_.emplace_back(Clump{level_[seed], {seed}});
    clump_of_[seed] = index;
    const double tallest = kMostGrowth * side_of(level_[seed]);
    bool is_sound = true;
    for (size_t next = 0; next < clump.marks.size() && is_sound; ++next) {
      const Rect &from = level_[clump.marks[next]];
      const Rect near{from.left, clump.box.top, from.right, clump.box.bottom};
      grid_.for_each(near.grown(kWidestGap * clump.box.height(), 0), [&](int mark) {
        if (clump_of_[mark] < 0) {
          clump_of_[mark] = index;
          clump.marks.push_back(mark);
          clump.box.include(level_[mark]);
        }
      });
      is_sound = clump.box.height() <= tallest;
    }
    if (!is_sound) {
      clump.marks.clear();
    }
  }

  [[nodiscard]] bool is_long(const Clump &clump) const {
    return clump.marks.size() >= kLeastMarks &&
           clump.box.width() >= std::max(kLeastLength * clump.box.height(), kShortestLine * size_);
  }

  // Such as a page's number.
  [[nodiscard]] bool is_lone(const Clump &clump) const {
    bool is_alone = !clump.marks.empty();
    grid_.for_each(clump.box.grown(size_ / 2, kWhiteAroundNumber * size_), [&](int mark) {
      is_alone = is_alone &&
                 (level_[mark].y_overlap(clump.box) > 0 || side_of(level_[mark]) < kLargestSpeck * size_);
    });
    return is_alone;
  }

  // Of its length, what has ink above or below it that is no dot.
  [[nodiscard]] double crowded_share(const Clump &clump, double white) const {
    const Rect &box = clump.box;
    double crowded = 0;
    grid_.for_each(box.grown(0, white * box.height() + 1), [&](int mark) {
      const Rect &other = level_[mark];
      if (!box.holds(other.centre_x(), other.centre_y()) &&
          side_of(other) >= kWhiteBesideLine * box.height()) {
        crowded += other.x_overlap(box);
      }
    });
    return crowded / box.width();
  }

  // A short clump with ink above or below it is a character of the main text, unless that ink is a line.
  [[nodiscard]] bool is_apart_from_main_text(const Clump &clump, const RectGrid &grid) const {
    bool is_in_block = false;
    grid.for_each(clump.box.grown(0, kNextLine * clump.box.height()), [&](int other) {
      is_in_block = is_in_block || clumps_[other].is_line || clumps_[other].is_taken;
    });
    return is_in_block || crowded_share(clump, kWhiteBesideCharacter) <= kMostCrowded;
  }

  // By the clumps beyond its spaces.
  void extend(Clump &line, const RectGrid &grid) {
    for (size_t marks = 0; std::exchange(marks, line.marks.size()) < line.marks.size();) {
      const Rect box = line.box;
      grid.for_each(box.grown(kWidestSpace * box.height(), 0), [&](int index) {
        Clump &other = clumps_[index];
        const int lower = std::min(box.height(), other.box.height());
        if (!other.is_taken && !other.marks.empty() && 4 * box.y_overlap(other.box) >= 3 * lower &&
            other.box.height() <= kMostGrowth * box.height() && is_apart_from_main_text(other, grid)) {
          other.is_taken = true;
          line.box.include(other.box);
          line.marks.insert(line.marks.end(), other.marks.begin(), other.marks.end());
        }
      });
    }
  }

  // Punctuation, and the strokes that lie above or below the others.
  void add_small_marks(Clump &line) {
    const int height = line.box.height();
    const Rect near = line.box.grown(kWhiteBesideCharacter * height, kWhiteBesideLine * height / 2);
    grid_.for_each(near, [&](int mark) {
      if (clump_of_[mark] < 0 && near.holds(level_[mark].centre_x(), level_[mark].centre_y())) {
        clump_of_[mark] = clump_of_[line.marks.front()];
        line.marks.push_back(mark);
      }
    });
  }

  std::vector<Rect> marks_;
  std::vector<Rect> level_;  // the same without skew
  RectGrid grid_;
  std::vector<int> clump_of_;  // each mark's, or -1
  std::vector<Clump> clumps_;
  double slope_;
  double size_;
};

// A line goes on with the block whose last line is just above it.
std::vector<std::vector<Clump>> blocks_of(std::vector<Clump> lines) {
  constexpr int64_t kMostOpenBlocks = 50;
  std::vector<std::vector<Clump>> blocks;
  for (Clump &line : lines) {
    const auto open = blocks.end() - std::min<int64_t>(std::ssize(blocks), kMostOpenBlocks);
    const auto block = std::find_if(open, blocks.end(), [&](const std::vector<Clump> &each) {
      const Rect &last = each.back().box;
      return last.x_overlap(line.box) > 0 && -last.y_overlap(line.box) <= kNextLine * line.box.height();
    });
    (block == blocks.end() ? blocks.emplace_back() : *block).push_back(std::move(line));
  }
  return blocks;
}

}  // namespace

CrossLines find_cross_lines(const PageAnalysis &page, bool is_vertical) {
  const std::vector<Blob> &blobs = page.sheet.blobs();
  if (blobs.size() > kMostBlobs) {
    return {};
  }
  std::vector<int> sides;
  for (const Blob &blob : blobs) {
    if (blob.has_strokes() && !blob.is_amid_specks) {
      sides.push_back(side_of(blob.box));
    }
  }
  const double size = quantile(sides, kWholeCharacters);
  const Affine to_sheet = quarter_turn(shape_of(page.sheet.scan()), is_vertical ? 3 : 1).to_old;
  const Affine to_frame = inverse(to_sheet);
  std::vector<Rect> marks;
  for (const Blob &blob : blobs) {
    if (!blob.is_amid_specks && side_of(blob.box) <= kTallestLine * size) {
      marks.push_back(mapped(blob.box, to_frame));
    }
  }
  Finder finder(std::move(marks), page.slope, size, is_vertical);
  CrossLines found;
  for (const std::vector<Clump> &block : blocks_of(finder.lines())) {
    for (const Clump &line : block) {
      found.lines.push_back({Lens::turned, finder.shape_of(line), to_sheet});
      found.lines.back().line.starts_block = &line == &block.front();
    }
  }
  for (const Clump &number : is_vertical ? finder.numbers() : std::vector<Clump>()) {
    found.numbers.push_back({Lens::turned, finder.shape_of(number), to_sheet});
    found.numbers.back().line.starts_block = true;
  }
  return found;
}

}  // namespace gpuimg::layout
