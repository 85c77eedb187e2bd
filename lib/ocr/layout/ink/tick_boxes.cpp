#include "ocr/layout/ink/tick_boxes.hpp"

#include <algorithm>

#include "ocr/layout/bit_rows.hpp"

namespace gpuimg::layout {
namespace {

// In letter heights.
constexpr double kLowestBox = 0.9;
constexpr double kTallestBox = 4;
constexpr double kTallerThanCapitals = 1.6;
// In the box's own height.
constexpr double kNarrowestBox = 0.9;
constexpr double kWiderThanLetters = 1.4;
constexpr double kWidestBox = 4;
constexpr double kThickestSide = 0.2;

constexpr int kLowestInPixels = 9;
constexpr double kWholeSide = 0.9;  // the share of a side that is black; the bowl of an O or a D has less

// The share of a band's length at which it has any black.
double cover_of(const Bitmap &page, const Rect &band) {
  const bool is_level = band.width() > band.height();
  const int length = is_level ? band.width() : band.height();
  int covered = 0;
  for (int i = 0; i < length; ++i) {
    const Rect across = is_level ? Rect{band.left + i, band.top, band.left + i + 1, band.bottom}
                                 : Rect{band.left, band.top + i, band.right, band.top + i + 1};
    covered += count_black(page, across) > 0 ? 1 : 0;
  }
  return static_cast<double>(covered) / length;
}

bool is_tick_box(const Bitmap &page, const Blob &blob, double size) {
  const Rect &box = blob.box;
  const int height = box.height();
  if (height < std::max<double>(kLowestBox * size, kLowestInPixels) || height > kTallestBox * size ||
      box.width() < kNarrowestBox * height || box.width() > kWidestBox * height ||
      blob.runs > 2 * int64_t{height} + 2 ||
      (height < kTallerThanCapitals * size && box.width() < kWiderThanLetters * height)) {
    return false;
  }
  const int side = static_cast<int>(kThickestSide * height) + 1;
  const int rim = std::max(height / 12, 2);
  const auto is_whole = [&](const Rect &band) { return cover_of(page, band) >= kWholeSide; };
  return count_black(page, box.grown(-side, -side)) == 0 &&
         is_whole({box.left, box.top, box.right, box.top + rim}) &&
         is_whole({box.left, box.bottom - rim, box.right, box.bottom}) &&
         is_whole({box.left, box.top, box.left + rim, box.bottom}) &&
         is_whole({box.right - rim, box.top, box.right, box.bottom});
}

}  // namespace

std::vector<Rect> find_tick_boxes(const Bitmap &page, const std::vector<Blob> &blobs, double letter_height) {
  std::vector<Rect> runs;
  for (const Blob &blob : blobs) {
    if (is_tick_box(page, blob, letter_height)) {
      for_each_run(cut_out(page, blob.box), [&](int y, int left, int right) {
        runs.push_back(Rect{left, y, right, y + 1}.moved(blob.box.left / 64 * 64, blob.box.top));
      });
    }
  }
  return runs;
}

}  // namespace gpuimg::layout
