#include "ocr/layout/covered_lines.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <iterator>
#include <numbers>
#include <numeric>
#include <optional>

#include "core/quantile.hpp"
#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/ink/zones.hpp"
#include "ocr/layout/morphology.hpp"
#include "ocr/layout/rect_grid.hpp"
#include "ocr/layout/turning.hpp"

namespace gpuimg::layout {
namespace {

// In pixels.
constexpr int kCellWidth = 32;
constexpr int kCellHeight = 4;
constexpr int kThinnestBlot = 4;
// In cells.
constexpr int kBeside = 3;  // speckle has no white row that reaches so far to both sides
constexpr int kShortestRule = 3;
constexpr std::array kBandHeights = {3, 4, 6, 8};
constexpr int kFlank = 2;
constexpr int kGround = 16;  // above and below a band
constexpr int kShortestBand = 3;
constexpr int kLowestArea = 9;
constexpr int kStretch = 6;

// Shares of ink.
constexpr double kLeastFill = 0.08;  // of a blob; a frame has less
constexpr double kLightestShade = 0.05;
constexpr double kDarkestShade = 0.55;
constexpr double kLeastDeviation = 0.025;  // a regular screen has none, yet beats with the cells
constexpr double kMostDeviation = 0.2;     // in a flank; more is too coarse for specks
constexpr double kUnevenLight = 0.02;

// Of a standard normal variable.
constexpr double kMedianSize = 0.6745;
constexpr double kTail = 0.05;
constexpr double kBetweenTails = 3.29;

constexpr double kMostUnevenness = 1.5;  // over what chance gives
constexpr double kLeastOverFlank =
    0.25;  // of a band's excess; a change of tint has a flank as dark as itself
constexpr double kLeastDarkColumns = 0.75;
// In deviations of the ground.
constexpr double kCostOfAColumn = 0.5;
constexpr double kCostOfABand = 4;  // chance makes many more short bands than long ones
constexpr double kDeepestGap = 5;
constexpr double kLeastEvidence = 3.9;

Rect pixels_of(const Rect &cells) {
  return {cells.left * kCellWidth, cells.top * kCellHeight, cells.right * kCellWidth,
          cells.bottom * kCellHeight};
}

void paint(Bitmap &cells, const Rect &box) {
  const Rect part = box.within(bounds_of(cells));
  for (int y = part.top; y < part.bottom; ++y) {
    set_black(cells, y, part.left, part.right);
  }
}

// The pixels of a row in column x of cells; white beyond the page.
uint32_t cell_row(const Bitmap &ink, int x, int row) {
  static_assert(kCellWidth == 32);
  return x < 0 || x >= 2 * ink.row_words() ? 0 : static_cast<uint32_t>(ink.row(row)[x / 2] >> (x % 2 * 32));
}

double share_of_ink(const Bitmap &ink, int x, int y) {
  int count = 0;
  for (int row = y * kCellHeight; row < (y + 1) * kCellHeight; row += 2) {
    count += std::popcount(uint64_t{cell_row(ink, x, row)} << kCellWidth | cell_row(ink, x, row + 1));
  }
  return static_cast<double>(count) / (kCellWidth * kCellHeight);
}

// A rule would pass for a band. It parts the shading instead.
bool is_speckled(const Bitmap &ink, int x, int y) {
  for (int row = y * kCellHeight; row < (y + 1) * kCellHeight; ++row) {
    const auto is_all = [&](uint32_t pixels, int left, int right) {
      for (; left < right && cell_row(ink, left, row) == pixels; ++left) {
      }
      return left == right;
    };
    if (is_all(0, x - kBeside, x + kBeside + 1) || is_all(UINT32_MAX, x, x + kShortestRule)) {
      return false;
    }
  }
  return true;
}

Bitmap large_areas(Bitmap cells) {
  return long_runs(tall_runs(std::move(cells), kLowestArea), kStretch);
}

// The large areas of cells that lie among the blobs, in a frame.
Bitmap cells_among(const std::vector<Blob> &blobs, const Turn &frame) {
  Bitmap near = Bitmap::white(frame.width / kCellWidth, frame.height / kCellHeight);
  const Affine to_frame = inverse(frame.to_old);
  for (const Blob &blob : blobs) {
    if (blob.fill() >= kLeastFill) {
      const Rect box = mapped(blob.box, to_frame);
      const Rect cells{box.left / kCellWidth, box.top / kCellHeight, box.right / kCellWidth + 1,
                       box.bottom / kCellHeight + 1};
      paint(near, cells.grown(1, kFlank));
    }
  }
  return large_areas(std::move(near));
}

Bitmap speckled_cells(const Bitmap &ink, const Bitmap &among) {
  Bitmap speckled = Bitmap::white(among.width, among.height);
  Bitmap within = speckled;
  for_each_run(among, [&](int y, int left, int right) {
    for (int x = left; x < right; ++x) {
      if (is_speckled(ink, x, y)) {
        set_black(speckled, y, x, x + 1);
      }
    }
  });
  // Its ends are the paper beside the speckle.
  for_each_run(speckled,
               [&](int y, int left, int right) { set_black(within, y, left + kBeside, right - kBeside); });
  return large_areas(std::move(within));
}

struct DarkBand {
  Rect cells;
  double evidence = 0;
};

// The ink in the cells of one area, apart from those at the lines that are known.
class Area {
 public:
  Area(const Bitmap &ink, const Zone &cells, const Bitmap &lines)
      : box_(cells.box), sums_(index(box_.left, box_.bottom + 1)) {
    for (const Run &run : cells.runs) {
      for (int x = run.left; x < run.right; ++x) {
        if (!lines.is_black(x, run.y)) {
          sums_[index(x, run.y + 1)] = {share_of_ink(ink, x, run.y), 1};
        }
      }
    }
    for (size_t i = box_.width(); i < sums_.size(); ++i) {
      sums_[i] += sums_[i - box_.width()];
    }
  }

  [[nodiscard]] bool may_be_shade() const {
    const double tint = sum_of(box_).share();
    return tint >= kLightestShade && tint <= kDarkestShade && deviation_of(kFlank) <= kMostDeviation;
  }

  // The stretches of speckle differ by chance alone, and those of a picture by more.
  [[nodiscard]] bool is_even() const {
    std::vector<double> shares;
    for (int y = box_.top; y + kFlank <= box_.bottom; ++y) {
      for (int x = box_.left; x + kStretch <= box_.right; ++x) {
        if (const Sum sum = sum_of({x, y, x + kStretch, y + kFlank}); sum.cells == kStretch * kFlank) {
          shares.push_back(sum.share());
        }
      }
    }
    const double by_chance = kBetweenTails * deviation_of(kFlank) / std::sqrt(kStretch);
    return std::ssize(shares) >= box_.width() && quantile(shares, 1 - kTail) - quantile(shares, kTail) <=
                                                     kMostUnevenness * by_chance + kUnevenLight;
  }

  // The plainest come first.
  [[nodiscard]] std::vector<DarkBand> bands() const {
    std::vector<DarkBand> bands;
    for (const int height : kBandHeights) {
      const double deviation = std::max(deviation_of(height), kLeastDeviation);
      for (int top = box_.top + kFlank; top + height + kFlank <= box_.bottom; ++top) {
        add_bands_in({box_.left, top, box_.right, top + height}, deviation, bands);
      }
    }
    std::ranges::stable_sort(bands, std::greater<>(), &DarkBand::evidence);
    return bands;
  }

 private:
  // Of the cells that belong to the area.
  struct Sum {
    double ink = 0;
    int cells = 0;

    void operator+=(const Sum &other) {
      ink += other.ink;
      cells += other.cells;
    }
    [[nodiscard]] double share() const { return ink / std::max(cells, 1); }
  };

  [[nodiscard]] size_t index(int x, int y) const {
    return static_cast<size_t>(y - box_.top) * box_.width() + x - box_.left;
  }

  [[nodiscard]] Sum sum_of(const Rect &cells) const {
    const Rect part = cells.within(box_);
    Sum sum;
    for (int x = part.left; x < part.right && part.top < part.bottom; ++x) {
      const Sum &above = sums_[index(x, part.top)];
      const Sum &all = sums_[index(x, part.bottom)];
      sum += {all.ink - above.ink, all.cells - above.cells};
    }
    return sum;
  }

  [[nodiscard]] Sum ground_of(const Rect &band) const {
    Sum ground = sum_of({band.left, band.top - kGround, band.right, band.top});
    ground += sum_of({band.left, band.bottom, band.right, band.bottom + kGround});
    return ground;
  }

  // Of the share of ink in a stack of `height` cells, from how neighbouring stacks differ.
  [[nodiscard]] double deviation_of(int height) const {
    std::vector<double> changes;
    for (int y = box_.top; y + height <= box_.bottom; y += kFlank) {
      for (int x = box_.left; x + 1 < box_.right; ++x) {
        const Sum left = sum_of({x, y, x + 1, y + height});
        const Sum right = sum_of({x + 1, y, x + 2, y + height});
        if (left.cells == height && right.cells == height) {
          changes.push_back(std::abs(left.share() - right.share()));
        }
      }
    }
    return median(changes) / (kMedianSize * std::numbers::sqrt2);
  }

  [[nodiscard]] bool stands_out(const Rect &band) const {
    const double share = sum_of(band).share();
    const double excess = share - ground_of(band).share();
    const auto is_lighter = [&](int top) {
      const Sum flank = sum_of({band.left, top, band.right, top + kFlank});
      return 2 * flank.cells > kFlank * band.width() && share - flank.share() >= kLeastOverFlank * excess;
    };
    int dark_columns = 0;
    for (int x = band.left; x < band.right; ++x) {
      const Rect stack{x, band.top, x + 1, band.bottom};
      dark_columns += sum_of(stack).share() > ground_of(stack).share() ? 1 : 0;
    }
    return dark_columns >= kLeastDarkColumns * band.width() && is_lighter(band.top - kFlank) &&
           is_lighter(band.bottom);
  }

  // A band ends where the running sum of its excess, less a cost for each column, was highest.
  void add_bands_in(const Rect &row, double deviation, std::vector<DarkBand> &bands) const {
    for (int left = row.left, end = left; left < row.right; left = end = std::max(end, left + 1)) {
      double most = 0;
      double sum = 0;
      for (int x = left; x < row.right && sum >= std::max(most - kDeepestGap, 0.0); ++x) {
        const Rect stack{x, row.top, x + 1, row.bottom};
        const Sum own = sum_of(stack);
        if (const Sum ground = ground_of(stack); own.cells == row.height() && ground.cells >= own.cells) {
          const double noise = deviation * std::sqrt(1 + static_cast<double>(own.cells) / ground.cells);
          sum += (own.share() - ground.share()) / noise;
        }
        sum -= kCostOfAColumn;
        end = sum > most ? x + 1 : end;
        most = std::max(most, sum);
      }
      if (const Rect band{left, row.top, end, row.bottom}; band.width() >= kShortestBand) {
        const double evidence =
            (most + kCostOfAColumn * band.width() - kCostOfABand) / std::sqrt(band.width());
        if (evidence >= kLeastEvidence && stands_out(band)) {
          bands.push_back({band, evidence});
        }
      }
    }
  }

  Rect box_;
  std::vector<Sum> sums_;  // of the cells above, in each column
};

// A faint line shows once a plain one no longer darkens its ground. Thin print adds little to heavy blots,
// but much to the thin part of the ink. `taken` marks the lines with their ascenders and descenders.
std::vector<Rect> lines_in(const Zone &cells, const Bitmap &ink, const Bitmap &thin, Bitmap &taken) {
  std::vector<Rect> lines;
  const auto add_lines = [&](const Bitmap &counted) {
    const size_t known = lines.size();
    for (const DarkBand &band : Area(counted, cells, taken).bands()) {
      if (count_black(taken, band.cells) == 0) {
        paint(taken, band.cells.grown(1, 1));
        lines.push_back(pixels_of(band.cells));
      }
    }
    return lines.size() > known;
  };
  for (const Bitmap *counted : {&ink, &thin}) {
    if (add_lines(*counted)) {
      add_lines(*counted);
    }
  }
  return lines.empty() || Area(ink, cells, taken).is_even() ? lines : std::vector<Rect>();
}

std::vector<Rect> level_lines(const Bitmap &ink, const Bitmap &among) {
  const Bitmap cells = speckled_cells(ink, among);
  const Zones areas(cells);
  Bitmap taken = Bitmap::white(cells.width, cells.height);
  std::optional<Bitmap> thin;
  std::vector<Rect> all;
  double work = 2 * bounds_of(cells).area();  // nested frames would otherwise cost the square of their number
  for (const Zone &zone : areas.all()) {
    if (zone.box.area() > work) {
      continue;
    }
    work -= zone.box.area();
    if (Area(ink, zone, taken).may_be_shade()) {
      if (!thin) {
        thin = without(ink, tall_runs(long_runs(ink, kThinnestBlot), kThinnestBlot));
      }
      std::ranges::copy(lines_in(zone, ink, *thin, taken), std::back_inserter(all));
    }
  }
  std::ranges::stable_sort(all, {}, &Rect::top);
  return all;
}

int64_t length_of(const std::vector<Rect> &lines) {
  return std::transform_reduce(lines.begin(), lines.end(), int64_t{0}, std::plus<>(),
                               std::mem_fn(&Rect::width));
}

// Letters that stand above one another make a few bands across their lines.
void drop_crossing(std::vector<Rect> &lines, const Affine &to_others, const std::vector<Rect> &others) {
  const RectGrid grid(others, std::identity());
  std::erase_if(lines, [&](const Rect &line) { return grid.meets(mapped(line, to_others)); });
}

}  // namespace

CoveredLines find_covered_lines(const Bitmap &ink, const std::vector<Blob> &blobs) {
  const Turn turn = quarter_turn(View::packed(nullptr, SampleType::u8, ink.width, ink.height), 1);
  CoveredLines lines{level_lines(ink, cells_among(blobs, {ink.width, ink.height})), {}, turn.to_old};
  if (const Bitmap among = cells_among(blobs, turn); count_black(among, bounds_of(among)) > 0) {
    lines.sideways = level_lines(turned(ink, turn), among);
  }
  if (length_of(lines.sideways) > length_of(lines.level)) {
    drop_crossing(lines.level, inverse(turn.to_old), lines.sideways);
  } else {
    drop_crossing(lines.sideways, turn.to_old, lines.level);
  }
  return lines;
}

}  // namespace gpuimg::layout
