#include "ocr/layout/ink/screens.hpp"

#include <cmath>

#include "core/quantile.hpp"
#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/ink/dot_counts.hpp"
#include "ocr/layout/scan.hpp"

namespace gpuimg::layout {
namespace {

constexpr int kCell = 16;  // pixels
constexpr int kLeastDotsInCell = 4;
constexpr int kLeastLetters = 4;
// Beyond this many cells to a letter the screen is a picture's, in which some blots look like letters.
constexpr int kMostCellsALetter = 60;
constexpr double kBlurSide = 0.75;     // in pitches; more would close the letters' holes
constexpr double kTintQuantile = 0.1;  // of a blurred cell, so that what is left of the dots becomes paper
constexpr double kGain = 1.5;          // makes up for the contrast that blurring takes from strokes

// The mean over a square of `side` pixels, for each pixel of the cell.
template <class Page>
std::vector<uint8_t> blurred(const Page &page, const Rect &all, const Rect &cell, int side) {
  const int width = cell.width() + side;
  std::vector<int> sums(static_cast<size_t>(width) * (cell.height() + side));  // of all above and to the left
  for (int y = 1; y < cell.height() + side; ++y) {
    const int from_y = std::clamp(cell.top + y - 1 - side / 2, 0, all.bottom - 1);
    for (int x = 1, row = 0; x < width; ++x) {
      row += grey_at(page, std::clamp(cell.left + x - 1 - side / 2, 0, all.right - 1), from_y);
      sums[y * width + x] = sums[(y - 1) * width + x] + row;
    }
  }
  std::vector<uint8_t> means;
  for (int y = 0; y < cell.height(); ++y) {
    for (int at = y * width; at < y * width + cell.width(); ++at) {
      const int below = at + side * width;
      means.push_back(static_cast<uint8_t>((sums[below + side] - sums[below] - sums[at + side] + sums[at]) /
                                           (side * side)));
    }
  }
  return means;
}

template <class Page>
void remove_from(const Screens &screens, Page &page, const Rect &all) {
  std::vector<std::vector<uint8_t>> cells;
  std::vector<uint8_t> tints;
  for (const Rect &cell : screens.cells) {
    cells.push_back(blurred(page, all, cell, static_cast<int>(kBlurSide * screens.pitch)));
    if (count_black(screens.area, cell) == cell.area()) {
      tints.push_back(static_cast<uint8_t>(quantile(std::vector(cells.back()), kTintQuantile)));
    }
  }
  const int tint = std::max(static_cast<int>(median(tints)), 1);
  for (size_t i = 0; i < cells.size(); ++i) {
    const Rect &cell = screens.cells[i];
    auto mean = cells[i].begin();
    for (int y = cell.top; y < cell.bottom; ++y) {
      for (int x = cell.left; x < cell.right; ++x, ++mean) {
        if (screens.area.is_black(x, y)) {
          set_grey(
              page, x, y,
              std::clamp<int>(static_cast<int>(kWhite - (tint - *mean) * kGain * kWhite / tint), 0, kWhite));
        }
      }
    }
  }
}

}  // namespace

Screens find_screens(const Bitmap &page, const std::vector<Blob> &blobs) {
  const DotCounts dots(page, blobs, kCell, kLeastDotsInCell);
  std::vector<int> counts = dots.dots_in_crowds();
  if (counts.empty()) {
    return {};
  }
  const std::vector<bool> screened = dots.cells_near_crowds(4, 2);  // a cell full of letters has few dots
  const double pitch = kCell / std::sqrt(median(counts));
  const auto letters = std::count_if(blobs.begin(), blobs.end(), [&](const Blob &blob) {
    const Rect &box = blob.box;
    return blob.has_strokes() && box.height() >= 3 * pitch && box.width() < 3 * box.height() &&
           screened[dots.cell_of(blob)];
  });
  if (letters < kLeastLetters || std::ssize(counts) > kMostCellsALetter * letters) {
    return {};
  }
  Screens screens{.area = Bitmap::white(page.width, page.height),
                  .pitch = static_cast<int>(std::lround(pitch))};
  for (const Blob &blob : blobs) {
    const size_t cell = dots.cell_of(blob);
    const Rect near = blob.box.grown(pitch, pitch).within(bounds_of(page));
    for (int row = near.top; is_dot(blob) && screened[cell] && row < near.bottom; ++row) {
      set_black(screens.area, row, near.left, near.right);
    }
  }
  for (int y = 0; y < page.height; y += kCell) {
    for (int x = 0; x < page.width; x += kCell) {
      if (const Rect cell = Rect{x, y, x + kCell, y + kCell}.within(bounds_of(page));
          count_black(screens.area, cell) > 0) {
        screens.cells.push_back(cell);
      }
    }
  }
  return screens;
}

void remove_screens(const Screens &screens, Scan &page) {
  const Rect all = bounds_of(shape_of(page));
  std::visit([&](auto &pixels) { remove_from(screens, pixels, all); }, page);
}

}  // namespace gpuimg::layout
