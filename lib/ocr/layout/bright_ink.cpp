#include "ocr/layout/bright_ink.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/histogram.hpp"
#include "ocr/layout/morphology.hpp"
#include "ocr/layout/scan.hpp"

namespace gpuimg::layout {
namespace {

constexpr int kCell = 16;            // pixels
constexpr double kLeastBlack = 0.2;  // of a cell
constexpr int kLeastCellsInARow = 4;
constexpr int kReach = 2;  // cells; from a shadow to the far side of its letter
constexpr double kWhiteQuantile = 0.99;
constexpr double kLightestGround = 0.7;  // a share of that white

Bitmap cells_to_search(const Bitmap &ink, const std::vector<Rect> &read) {
  Bitmap cells = Bitmap::white(divide_up(ink.width, kCell), divide_up(ink.height, kCell));
  Bitmap taken = cells;
  for (const Rect &box : read) {
    const Rect near =
        Rect{box.left / kCell, box.top / kCell, (box.right - 1) / kCell + 1, (box.bottom - 1) / kCell + 1}
            .within(bounds_of(cells));
    for (int y = near.top; y < near.bottom; ++y) {
      set_black(taken, y, near.left, near.right);
    }
  }
  // Every fourth row tells. A cell that is black all over has no letters.
  constexpr int kRowStep = 4;
  constexpr int kSamples = kCell * kCell / kRowStep;
  for (int y = 0; y < ink.height / kCell; ++y) {
    for (int x = 0; x < ink.width / kCell; ++x) {
      uint64_t samples = 0;
      for (int row = y * kCell; row < (y + 1) * kCell; row += kRowStep) {
        samples = samples << kCell | (ink.row(row)[x * kCell / 64] >> (x * kCell % 64) & UINT16_MAX);
      }
      if (samples != 0 && ~samples != 0 && !taken.is_black(x, y) &&
          std::popcount(samples) >= kLeastBlack * kSamples) {
        set_black(cells, y, x, x + 1);
      }
    }
  }
  cells = long_runs(thickened(std::move(cells), 0, 1), kLeastCellsInARow);
  if (count_black(cells, bounds_of(cells)) == 0) {
    return {};
  }
  return without(thickened(std::move(cells), kReach, kReach - 1), taken);
}

// Writes the given page's greys for a run of the sheet.
void copy_given(const View &page, const Affine &to_page, int y, int left, int right, uint8_t *out) {
  if (to_page.xx == 1 && to_page.yy == 1 && to_page.x0 == 0 && to_page.y0 == 0) {
    std::copy(page.at<uint8_t>(left, y), page.at<uint8_t>(right, y), out);
    return;
  }
  // In fixed point.
  constexpr double kOne = 1 << 16;
  auto x = static_cast<int64_t>(kOne * to_page.x(left + 0.5, y + 0.5));
  auto row = static_cast<int64_t>(kOne * to_page.y(left + 0.5, y + 0.5));
  const auto x_step = static_cast<int64_t>(kOne * to_page.xx);
  const auto row_step = static_cast<int64_t>(kOne * to_page.yx);
  const View from = page;  // so that its fields stay in registers
  for (const uint8_t *end = out + (right - left); out != end; ++out, x += x_step, row += row_step) {
    *out = *from.at<uint8_t>(std::clamp<int64_t>(x >> 16, 0, from.width - 1),
                             std::clamp<int64_t>(row >> 16, 0, from.height - 1));
  }
}

}  // namespace

// Calls visit(y, left, greys) for the searched pixels. They come from the page as it was given, since evening
// out the light makes a photo's lighter parts white.
template <class Visit>
void BrightInk::for_each_run_of_greys(int row_step, const Visit &visit) const {
  const Rect all = bounds_of(sheet_.ink());
  std::vector<uint8_t> greys(all.width());
  for_each_run(cells_, [&](int row, int first, int end) {
    const Rect area = Rect{first * kCell, row * kCell, end * kCell, (row + 1) * kCell}.within(all);
    for (int y = area.top; y < area.bottom; y += row_step) {
      copy_given(std::get<Image>(sheet_.given()).view(), sheet_.to_input(), y, area.left, area.right,
                 greys.data());
      visit(y, area.left, std::span(greys).first(area.width()));
    }
  });
}

BrightInk::BrightInk(const Sheet &sheet, const std::vector<Rect> &read) : sheet_(sheet) {
  if (std::holds_alternative<Image>(sheet.given())) {
    cells_ = cells_to_search(sheet.ink(), read);
  }
  Histogram counts;
  for_each_run_of_greys(kCell / 2, [&](int, int, std::span<uint8_t> greys) {
    for (size_t x = 0; x < greys.size(); x += 2) {
      counts.add(greys[x]);
    }
  });
  white_ = counts.quantile(kWhiteQuantile);
}

std::vector<Blob> BrightInk::blobs() const {
  if (cells_.words.empty()) {
    return {};
  }
  Bitmap bright = Bitmap::white(sheet_.ink().width, sheet_.ink().height);
  const auto cut = static_cast<uint8_t>((1 + kLightestGround) / 2 * white_);
  for_each_run_of_greys(1, [&](int y, int left, std::span<uint8_t> greys) {
    std::transform(greys.begin(), greys.end(), greys.begin(),
                   [cut](uint8_t grey) { return grey > cut ? 1 : 0; });
    pack_part_of_row(greys, left, bright, y);
  });
  return find_blobs(bright);
}

Image BrightInk::redrawn() const {
  Image page(shape_of(sheet_.scan()));
  const View &view = page.view();
  std::fill_n(view.at<uint8_t>(0, 0), view.slice_bytes(), kWhite);
  const auto gain = static_cast<int>(kWhite * 256 / std::max((1 - kLightestGround) * white_, 1.0));
  for_each_run_of_greys(1, [&](int y, int left, std::span<uint8_t> greys) {
    std::transform(greys.begin(), greys.end(), view.at<uint8_t>(left, y),
                   [white = white_, gain](uint8_t grey) {
                     return static_cast<uint8_t>(std::clamp<int>((white - grey) * gain >> 8, 0, kWhite));
                   });
  });
  return page;
}

}  // namespace gpuimg::layout
