#include "ocr/layout/bright_ink.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/histogram.hpp"
#include "ocr/layout/morphology.hpp"
#include "ocr/layout/scan.hpp"

namespace gpuimg::layout {
namespace {

constexpr int kCell = 16;            // pixels
constexpr double kLeastBlack = 0.2;  // of a cell
constexpr int kLeastCells = 12;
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
  if (count_black(cells, bounds_of(cells)) < kLeastCells) {
    return {};
  }
  return without(thickened(std::move(cells), kReach, kReach), taken);
}

// Writes the given page's greys for a run of the sheet.
void copy_given(const View &page, const Affine &to_page, int y, int left, int right, uint8_t *out) {
  if (to_page.xx == 1 && to_page.yy == 1 && to_page.x0 == 0 && to_page.y0 == 0) {
    std::copy(page.at<uint8_t>(left, y), page.at<uint8_t>(right, y), out);
    return;
  }
  const auto pixel = [](double place, int64_t size) {
    return std::clamp<int64_t>(static_cast<int64_t>(place), 0, size - 1);
  };
  for (int x = left; x < right; ++x) {
    *out++ = *page.at<uint8_t>(pixel(to_page.x(x + 0.5, y + 0.5), page.width),
                               pixel(to_page.y(x + 0.5, y + 0.5), page.height));
  }
}

}  // namespace

std::optional<BrightInk> find_bright_ink(const Sheet &sheet, const std::vector<Rect> &read) {
  // The sheet's own light has been evened out, which makes a photo's lighter parts white.
  const auto *given = std::get_if<Image>(&sheet.given());
  const Bitmap cells = given != nullptr ? cells_to_search(sheet.ink(), read) : Bitmap();
  if (cells.words.empty()) {
    return std::nullopt;
  }
  const Rect all = bounds_of(sheet.ink());
  const auto for_each_row = [&](const auto &visit) {
    for_each_run(cells, [&](int row, int first, int end) {
      const Rect area = Rect{first * kCell, row * kCell, end * kCell, (row + 1) * kCell}.within(all);
      for (int y = area.top; y < area.bottom; ++y) {
        visit(y, area.left, area.right);
      }
    });
  };
  BrightInk found{Image(shape_of(sheet.scan()))};
  const View &view = found.redrawn.view();
  std::fill_n(view.at<uint8_t>(0, 0), view.slice_bytes(), kWhite);
  Histogram greys;
  for_each_row([&](int y, int left, int right) {
    copy_given(given->view(), sheet.to_input(), y, left, right, view.at<uint8_t>(left, y));
    for (int x = left + y % kCell; x < right; x += kCell) {
      greys.add(*view.at<uint8_t>(x, y));
    }
  });
  const int white = greys.quantile(kWhiteQuantile);
  const auto gain = static_cast<int>(kWhite * 256 / std::max((1 - kLightestGround) * white, 1.0));
  for_each_row([&](int y, int left, int right) {
    auto *row = view.at<uint8_t>(left, y);
    std::transform(row, row + (right - left), row, [white, gain](uint8_t grey) {
      return static_cast<uint8_t>(std::clamp<int>((white - grey) * gain >> 8, 0, kWhite));
    });
  });
  found.blobs = find_blobs(bitmap_of_flags(view, [&](int y, uint8_t *flags) {
    const auto *row = view.at<uint8_t>(0, y);
    std::transform(row, row + view.width, flags, [](uint8_t grey) { return grey <= kWhite / 2 ? 1 : 0; });
  }));
  return found;
}

}  // namespace gpuimg::layout
