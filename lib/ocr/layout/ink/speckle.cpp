#include "ocr/layout/ink/speckle.hpp"

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/ink/dot_counts.hpp"

namespace gpuimg::layout {

void mark_speckle(const Bitmap &page, std::vector<Blob> &blobs) {
  constexpr int kCell = 32;
  constexpr int kLeastDotsInCell = 5;
  constexpr int kLeastWhiteRows = 2;
  constexpr int kLeastLettersElsewhere = 30;
  DotCounts dots(page, blobs, kCell, kLeastDotsInCell);
  // Very small print falls into dots too, but has white between its lines.
  dots.drop_crowds_if([&](const Rect &cell) {
    int white_rows = 0;
    for (int y = cell.top; y < cell.bottom; ++y) {
      white_rows += count_black(page, {cell.left, y, cell.right, y + 1}) <= 1 ? 1 : 0;
    }
    return white_rows >= kLeastWhiteRows;
  });
  const std::vector<bool> speckled = dots.cells_near_crowds(1, 1);
  const auto is_speckle = [&](const Blob &blob) -> bool { return speckled[dots.cell_of(blob)]; };
  if (std::count_if(blobs.begin(), blobs.end(), [&](const Blob &blob) {
        return blob.has_strokes() && !is_speckle(blob);
      }) >= kLeastLettersElsewhere) {
    for (Blob &blob : blobs) {
      blob.is_amid_specks = is_speckle(blob);
    }
  }
}

}  // namespace gpuimg::layout
