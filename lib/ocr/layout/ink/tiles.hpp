// The darkest and the lightest grey in each small square of a page, and the threshold that it is given.
#pragma once

#include <vector>

#include "core/view.hpp"
#include "ocr/layout/rect.hpp"
#include "ocr/layout/scan.hpp"

namespace gpuimg::layout {

constexpr int kTile = 16;  // pixels

struct Tile {
  uint8_t dark = kWhite;
  uint8_t light = 0;
  uint8_t cut = 0;    // darker pixels are ink
  uint8_t paper = 0;  // 0 until known

  [[nodiscard]] int range() const { return light - dark; }
  [[nodiscard]] float contrast() const { return static_cast<float>(range()) / static_cast<float>(light + 1); }
};

struct Tiles {
  int columns = 0;
  int rows = 0;
  std::vector<Tile> all;

  [[nodiscard]] size_t index(int x, int y) const { return static_cast<size_t>(y) * columns + x; }
  template <class Visit>
  void for_each_around(size_t tile, int reach, const Visit &visit) const {
    const auto column = static_cast<int>(tile % columns);
    const auto row = static_cast<int>(tile / columns);
    const Rect near =
        Rect{column, row, column + 1, row + 1}.grown(reach, reach).within({0, 0, columns, rows});
    for (int y = near.top; y < near.bottom; ++y) {
      for (int x = near.left; x < near.right; ++x) {
        visit(index(x, y));
      }
    }
  }
};

Tiles measure_tiles(const View &page);

// Between lines of print runs bare paper: some row in the tile, or near it, is far calmer than the tile.
bool has_calm_row(const View &page, const Tiles &tiles, size_t tile);

// Cloth, wood or a photo: edges all round, of about one strength, and no bare paper among them.
bool is_texture(const View &page, const Tiles &tiles, size_t tile);

}  // namespace gpuimg::layout
