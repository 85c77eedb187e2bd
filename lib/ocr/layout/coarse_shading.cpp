#include "ocr/layout/coarse_shading.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <variant>

#include "core/quantile.hpp"
#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/display/planes.hpp"
#include "ocr/layout/histogram.hpp"
#include "ocr/layout/ink/zones.hpp"
#include "ocr/layout/morphology.hpp"
#include "ocr/layout/scan.hpp"

namespace gpuimg::layout {
namespace {

// In pixels.
constexpr int kCell = 8;
constexpr int kLargestSpeck = 12;
constexpr int kBesideCell = 104;  // lines of print have white between them that is longer than twice this
// In cells.
constexpr int kAcrossWord = 14;  // half of the widest gap between specks
constexpr int kAcrossLine = 5;
constexpr int kLowestArea = 3;
constexpr int kShortestArea = 8;
constexpr int kMostCellsASpeck = 16;
constexpr int kLeastSpecks = 24;

constexpr double kDarkestShade = 0.5;  // the ink's share
constexpr double kTintQuantile = 0.6;
// From the tint at 0 to the ink at 1.
constexpr double kCut = 0.6;
constexpr double kEdge = 0.3;  // to either side of that
// The share of the ground that may lie beyond a cut. The ground is the calmer part of the area.
constexpr double kMostGroundLeft = 0.03;
constexpr double kGroundQuantile = 0.45;
constexpr int kMostBlurs = 7;
constexpr int kBlotPixelsABlur = 7;
constexpr double kMostGroundInTheEnd = 0.125;  // a picture has more

bool is_speck(const Blob &blob) {
  return std::max(blob.box.width(), blob.box.height()) <= kLargestSpeck && !blob.has_strokes();
}

Bitmap inverted(const Bitmap &cells) {
  Bitmap all = Bitmap::white(cells.width, cells.height);
  for (int y = 0; y < cells.height; ++y) {
    set_black(all, y, 0, static_cast<int>(cells.width));
  }
  return without(std::move(all), cells);
}

bool has_white_row(const Bitmap &ink, const Rect &window) {
  for (int y = window.top; y < window.bottom; ++y) {
    uint64_t black = 0;
    for_each_word(ink.row(y), window.left, window.right,
                  [&](uint64_t word, uint64_t mask) { black |= word & mask; });
    if (black == 0) {
      return true;
    }
  }
  return false;
}

// Without the full stops of the print beside the shading.
Bitmap in_crowds(const Bitmap &specks) {
  constexpr int kNear = 3;  // cells
  constexpr int kCrowd = 3;
  Bitmap crowded = Bitmap::white(specks.width, specks.height);
  for_each_run(specks, [&](int y, int left, int right) {
    if (count_black(specks, Rect{left, y, right, y + 1}.grown(kNear, kNear)) >= kCrowd) {
      set_black(crowded, y, left, right);
    }
  });
  return crowded;
}

// The cells among specks that have no white rows.
Bitmap shaded_cells(const Bitmap &ink, const Bitmap &specks) {
  const Bitmap among =
      inverted(thickened(inverted(thickened(specks, kAcrossWord, kAcrossLine)), kAcrossWord, kAcrossLine));
  Bitmap shaded = Bitmap::white(specks.width, specks.height);
  for_each_run(long_runs(among, kShortestArea), [&](int y, int left, int right) {
    for (int x = left; x < right; ++x) {
      const Rect cell{x * kCell, y * kCell, (x + 1) * kCell, (y + 1) * kCell};
      if (!has_white_row(ink, cell.grown(kBesideCell, 0).within(bounds_of(ink)))) {
        set_black(shaded, y, x, x + 1);
      }
    }
  });
  return thickened(long_runs(tall_runs(std::move(shaded), kLowestArea), kShortestArea), 1, 1);
}

bool is_shade(const Zone &cells, const Bitmap &ink, const Bitmap &specks) {
  double count = 0;
  double black = 0;
  for (const Run &run : cells.runs) {
    count += count_black(specks, {run.left, run.y, run.right, run.y + 1});
    black += count_black(ink, {run.left * kCell, run.y * kCell, run.right * kCell, (run.y + 1) * kCell});
  }
  const auto area = static_cast<double>(cells.pixels);
  return count >= kLeastSpecks && kMostCellsASpeck * count >= area &&
         black <= kDarkestShade * area * kCell * kCell;
}

// By 1, 2, 1 each way.
void blur(const View &greys) {
  std::vector<uint16_t> sums(greys.width + 2);
  std::vector<uint8_t> above(greys.at<uint8_t>(0, 0), greys.at<uint8_t>(0, 0) + greys.width);
  for (int64_t y = 0, width = greys.width; y < greys.height; ++y) {
    auto *row = greys.at<uint8_t>(0, y);
    const auto *below = greys.at<uint8_t>(0, std::min(y + 1, greys.height - 1));
    uint16_t *sum = sums.data() + 1;
    const uint8_t *before = above.data();
    for (int64_t x = 0; x < width; ++x) {
      sum[x] = static_cast<uint16_t>(before[x] + 2 * row[x] + below[x]);
    }
    sum[-1] = sum[0];
    sum[width] = sum[width - 1];
    std::copy_n(row, width, above.begin());
    for (int64_t x = 0; x < width; ++x) {
      row[x] = static_cast<uint8_t>(static_cast<uint16_t>(sum[x - 1] + 2 * sum[x] + sum[x + 1] + 8) >> 4);
    }
  }
}

Bitmap without_blots(const Bitmap &ink, int least_pixels) {
  Bitmap kept = Bitmap::white(ink.width, ink.height);
  const Zones zones(ink);
  for (const Zone &zone : zones.all()) {
    for (const Run &run : zone.pixels >= least_pixels ? zone.runs : std::span<const Run>()) {
      set_black(kept, run.y, run.left, run.right);
    }
  }
  return kept;
}

class Sieve {
 public:
  Sieve(const Scan &page, const Zone &cells) {
    const Rect all = bounds_of(shape_of(page));
    const Rect &box = sifted_.box =
        Rect{cells.box.left * kCell, cells.box.top * kCell, cells.box.right * kCell, cells.box.bottom * kCell}
            .within(all);
    sifted_.letters = Image(View::packed(nullptr, SampleType::u8, box.width(), box.height()));
    for (int y = 0; y < box.height(); ++y) {
      read_plane(page, Plane::dark, box.top + y, box.left, 1,
                 {greys().at<uint8_t>(0, y), static_cast<size_t>(box.width())});
    }
    inside_ = Bitmap::white(box.width(), box.height());
    for (const Run &run : cells.runs) {
      for (int y = run.y * kCell; y < std::min((run.y + 1) * kCell, all.bottom); ++y) {
        const Run &row = area_.emplace_back(Run{y, run.left * kCell, std::min(run.right * kCell, all.right)});
        set_black(inside_, y - box.top, row.left - box.left, row.right - box.left);
      }
    }
    measure_levels();
  }

  std::optional<Sifted> run() && {
    blur(greys());
    int blurs = 1;
    Bitmap ink = beyond(kCut);
    for (; blurs < kMostBlurs && ground_left(ink) > kMostGroundLeft; ++blurs) {
      blur(greys());
      ink = beyond(kCut);
    }
    if (ground_left(ink) > kMostGroundInTheEnd) {
      return std::nullopt;
    }
    ink = without(std::move(ink), inverted(inside_));
    Bitmap strokes = without_blots(ink, kBlotPixelsABlur * std::max(blurs, 2));
    sifted_.blobs = find_blobs(strokes);
    keep_only(thickened(std::move(strokes), 1, 1));
    return std::move(sifted_);
  }

 private:
  [[nodiscard]] const View &greys() const { return sifted_.letters.view(); }

  void measure_levels() {
    constexpr int kStretch = 64;
    constexpr double kInkQuantile = 0.01;
    Histogram means;
    Histogram all;
    for (const Run &run : area_) {
      const auto *row = greys().at<uint8_t>(run.left - sifted_.box.left, run.y - sifted_.box.top);
      for (int x = kCell; x + kStretch <= run.length() && run.y % 3 == 0; x += kStretch) {
        means.add(static_cast<uint8_t>(std::accumulate(row + x, row + x + kStretch, 0) / kStretch));
        std::for_each(row + x, row + x + kCell, [&](uint8_t grey) { all.add(grey); });
      }
    }
    tint_ = means.quantile(kTintQuantile);
    contrast_ = std::max(tint_ - all.quantile(kInkQuantile), 1);
  }

  [[nodiscard]] uint8_t level_of(double cut) const { return static_cast<uint8_t>(tint_ - cut * contrast_); }

  [[nodiscard]] double ground_left(const Bitmap &ink) const {
    constexpr int kStretch = 64;
    std::vector<double> shares;
    for (int y = kCell; y + 3 * kCell <= ink.height; y += 2 * kCell) {
      for (int x = 0; x + kStretch <= ink.width; x += kStretch) {
        if (const Rect part{x, y, x + kStretch, y + 2 * kCell};
            inside_.is_black(x + kStretch / 2, y + kCell)) {
          shares.push_back(count_black(ink, part) / part.area());
        }
      }
    }
    return quantile(shares, kGroundQuantile);
  }

  [[nodiscard]] Bitmap beyond(double depth) const {
    return bitmap_of_flags(greys(), [&](int y, uint8_t *flags) {
      const auto *row = greys().at<uint8_t>(0, y);
      std::transform(row, row + greys().width, flags,
                     [cut = level_of(depth)](uint8_t grey) { return grey < cut ? 1 : 0; });
    });
  }

  void keep_only(const Bitmap &near) {
    const int cut = level_of(kCut);
    const auto gain = static_cast<int>(256 * (kWhite / 2.0) / (kEdge * contrast_));
    for (int y = 0; y < near.height; ++y) {
      auto *row = greys().at<uint8_t>(0, y);
      for (int x = 0; x < near.width; ++x) {
        row[x] = near.is_black(x, y) ? static_cast<uint8_t>(std::clamp<int>(
                                           kWhite / 2 + 1 + (row[x] - cut) * gain / 256, 0, kWhite))
                                     : kWhite;
      }
    }
  }

  Sifted sifted_;
  std::vector<Run> area_;  // on the page
  Bitmap inside_;          // the area, in the box
  int tint_ = 0;
  int contrast_ = 1;  // from the tint to the ink
};

}  // namespace

std::vector<Sifted> sift_coarse_shading(const Scan &page, const Bitmap &ink, const std::vector<Blob> &blobs) {
  if (std::count_if(blobs.begin(), blobs.end(), is_speck) < kLeastSpecks) {
    return {};
  }
  Bitmap specks = Bitmap::white(divide_up(ink.width, kCell), divide_up(ink.height, kCell));
  for (const Blob &blob : blobs) {
    if (is_speck(blob)) {
      set_black(specks, blob.box.top / kCell, blob.box.left / kCell, blob.box.left / kCell + 1);
    }
  }
  std::vector<Sifted> all;
  const Zones areas(shaded_cells(ink, in_crowds(specks)));
  double work =
      2 * bounds_of(specks).area();  // nested frames would otherwise cost the square of their number
  for (const Zone &cells : areas.all()) {
    if (cells.box.area() <= work && is_shade(cells, ink, specks)) {
      work -= cells.box.area();
      if (std::optional<Sifted> sifted = Sieve(page, cells).run()) {
        all.push_back(std::move(*sifted));
      }
    }
  }
  return all;
}

}  // namespace gpuimg::layout
