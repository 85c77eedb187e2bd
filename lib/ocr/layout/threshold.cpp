#include "ocr/layout/threshold.hpp"

#include <bit>
#include <cstring>

#include "core/quantile.hpp"
#include "ocr/layout/rect.hpp"
#include "ocr/layout/scan.hpp"

namespace gpuimg::layout {
namespace {

constexpr int kTile = 16;
constexpr int kLeastContrast = 20;
// In units of the median step between neighbouring pixels: the range of a few tiles of noise is about 8.
constexpr int kContrastOverNoise = 10;
// Shares of the text's contrast. What has less is a stain, or shows through from the back of the sheet.
constexpr double kFaintestInk = 0.3;
constexpr double kFaintestBesideInk = 0.55;
constexpr double kInkInShadow = 0.7;
constexpr int kBesideInTiles = 6;
constexpr double kEvenLight = 0.85;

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

Tiles measure_tiles(const View &page) {
  Tiles tiles{static_cast<int>(divide_up(page.width, kTile)),
              static_cast<int>(divide_up(page.height, kTile))};
  tiles.all.reserve(tiles.index(0, tiles.rows));
  const int64_t width = page.width;
  std::vector<uint8_t> extremes(2 * round_up(width, kTile));
  uint8_t *darkest = extremes.data();
  uint8_t *lightest = darkest + round_up(width, kTile);
  for (int64_t top = 0; top < page.height; top += kTile) {
    std::fill(darkest, lightest, kWhite);
    std::fill_n(lightest, width, 0);
    for (int64_t y = top; y < std::min(top + kTile, page.height); ++y) {
      const auto *row = page.at<uint8_t>(0, y);
      for (int64_t x = 0; x < width; ++x) {
        darkest[x] = std::min(darkest[x], row[x]);
        lightest[x] = std::max(lightest[x], row[x]);
      }
    }
    for (int64_t left = 0; left < width; left += kTile) {
      Tile tile;
      for (int x = 0; x < kTile; ++x) {
        tile.dark = std::min(tile.dark, darkest[left + x]);
        tile.light = std::max(tile.light, lightest[left + x]);
      }
      tiles.all.push_back(tile);
    }
  }
  return tiles;
}

// The median step from a pixel to the second next, in a sample: scaling and compression make nearer ones
// alike.
int noise_of(const View &page) {
  std::vector<int> steps;
  const int64_t y_step = 1 + page.height / 64;
  const int64_t x_step = 1 + page.width / 64;
  for (int64_t y = 0; y < page.height; y += y_step) {
    for (int64_t x = 0; x + 2 < page.width; x += x_step) {
      steps.push_back(std::abs(*page.at<uint8_t>(x, y) - *page.at<uint8_t>(x + 2, y)));
    }
  }
  // The lower quartile, doubled, since a tight crop of small text is mostly edges.
  return static_cast<int>(2 * quantile(steps, 0.25));
}

// Whether a faint tile shows print from the back of the sheet. That comes in every strength, where grey print
// has one.
bool shows_through(const Tiles &tiles, size_t tile) {
  const float contrast = tiles.all[tile].contrast();
  float strongest = 0;
  int alike = 0;
  int fainter = 0;
  tiles.for_each_around(tile, kBesideInTiles, [&](size_t near) {
    const float other = tiles.all[near].contrast();
    strongest = std::max(strongest, other);
    alike += other >= 0.8F * contrast && other < 1.25F * contrast ? 1 : 0;
    fainter += other >= 0.35F * contrast && other < 0.8F * contrast ? 1 : 0;
  });
  return contrast < kFaintestBesideInk * strongest && 2 * fainter >= alike;
}

// The tiles that hold an edge of ink.
std::vector<size_t> find_edges(const View &page, const Tiles &tiles) {
  const int least_range = std::clamp(kContrastOverNoise * noise_of(page), kLeastContrast, kWhite / 2);
  std::vector<float> contrasts;
  for (const Tile &tile : tiles.all) {
    if (tile.range() >= least_range) {
      contrasts.push_back(tile.contrast());
    }
  }
  const double usual = quantile(contrasts, 0.75);
  // In a shadow, the paper's grain is dimmed with the print.
  const int least_range_in_shadow = std::max(least_range / 3, kLeastContrast);
  std::vector<size_t> edges;
  for (size_t i = 0; i < tiles.all.size() && !contrasts.empty(); ++i) {
    const Tile &tile = tiles.all[i];
    if (tile.range() < least_range_in_shadow) {
      continue;
    }
    if (tile.contrast() >= kFaintestBesideInk * usual
            ? tile.range() >= least_range || tile.contrast() >= kInkInShadow * usual
            : tile.range() >= least_range && tile.contrast() >= kFaintestInk * usual &&
                  !shows_through(tiles, i)) {
      edges.push_back(i);
    }
  }
  return edges;
}

void cut_edges(Tiles &tiles, const std::vector<size_t> &edges) {
  for (const size_t i : edges) {
    Tile &tile = tiles.all[i];
    uint8_t dark = kWhite;
    uint8_t light = 0;
    tiles.for_each_around(i, 1, [&](size_t near) {
      // Not from above or below, where a line in other ink may be.
      dark = near + 1 >= i && near <= i + 1 ? std::min(dark, tiles.all[near].dark) : dark;
      light = std::max(light, tiles.all[near].light);
    });
    // A tile within a thick stroke shows no paper of its own.
    tile.paper = tile.light > dark + 0.45 * (light - dark) ? tile.light : light;
    // A little above the middle, so that blurred hairlines hold together.
    tile.cut = static_cast<uint8_t>((7 * dark + 9 * tile.paper + 8) / 16);
  }
}

// Breadth first from the edges. The cut follows the paper's level, so that a shadow stays paper.
void spread_cuts(Tiles &tiles, std::vector<size_t> queue) {
  queue.reserve(tiles.all.size());
  for (size_t next = 0; next < queue.size(); ++next) {
    const Tile from = tiles.all[queue[next]];
    tiles.for_each_around(queue[next], 1, [&](size_t near) {
      Tile &tile = tiles.all[near];
      if (tile.paper == 0) {
        const bool is_ink = tile.dark + tile.light < 2 * from.cut;
        tile.paper = is_ink ? from.paper : std::max<uint8_t>(tile.light, 1);
        tile.cut = static_cast<uint8_t>(from.cut * tile.paper / from.paper);
        queue.push_back(near);
      }
    });
  }
}

// Packs 64 bytes that are 0 or 1.
uint64_t pack(const uint8_t *flags) {
  constexpr uint64_t kGather =
      std::endian::native == std::endian::little ? 0x0102040810204080 : 0x8040201008040201;
  uint64_t word = 0;
  for (size_t i = 0; i < 64; i += 8) {
    uint64_t eight = 0;
    std::memcpy(&eight, flags + i, sizeof eight);
    word |= (eight * kGather >> 56) << i;
  }
  return word;
}

Bitmap apply_cuts(const View &page, const Tiles &tiles) {
  Bitmap ink = Bitmap::white(page.width, page.height);
  const int64_t width = page.width;
  std::vector<uint8_t> scratch(2 * round_up(width, 64));
  uint8_t *cuts = scratch.data();
  uint8_t *flags = cuts + round_up(width, 64);
  for (int y = 0; y < page.height; ++y) {
    for (int x = 0; y % kTile == 0 && x < tiles.columns; ++x) {
      std::fill_n(cuts + int64_t{x} * kTile, kTile, tiles.all[tiles.index(x, y / kTile)].cut);
    }
    const auto *row = page.at<uint8_t>(0, y);
    for (int64_t x = 0; x < width; ++x) {
      flags[x] = row[x] < cuts[x] ? 1 : 0;
    }
    uint64_t *words = ink.row(y);
    for (int64_t x = 0; x < width; x += 64) {
      *words++ = pack(flags + x);
    }
  }
  return ink;
}

bool is_evenly_lit(const Tiles &tiles, const std::vector<size_t> &edges) {
  std::vector<uint8_t> papers;
  papers.reserve(edges.size());
  for (const size_t i : edges) {
    papers.push_back(tiles.all[i].paper);
  }
  return quantile(papers, 0.05) >= kEvenLight * quantile(papers, 0.95);
}

// For each column, 256 times the factor that makes the paper white in a row of tiles.
void find_gains(const Tiles &tiles, int y, std::vector<uint16_t> &gains) {
  const auto gain = [&](int x) {
    constexpr int kDarkestPaper = 16;  // keeps 16 gains within 16 bits
    return 256 * kWhite /
           std::max<int>(tiles.all[tiles.index(std::clamp(x, 0, tiles.columns - 1), y)].paper, kDarkestPaper);
  };
  auto out = gains.begin();
  for (int x = 0; x < tiles.columns; ++x) {
    const std::array near{gain(x - 1), gain(x), gain(x + 1)};
    for (int i = kTile / 2; i < kTile * 3 / 2; ++i) {
      *out++ = static_cast<uint16_t>(near[i / kTile] +
                                     (near[i / kTile + 1] - near[i / kTile]) * (i % kTile) / kTile);
    }
  }
}

Image even_out(const View &page, const Tiles &tiles) {
  Image evened(page);
  const int64_t width = page.width;
  std::vector<uint16_t> upper(round_up(width, kTile));
  find_gains(tiles, 0, upper);
  std::vector<uint16_t> lower = upper;
  for (int y = 0; y < page.height; ++y) {
    const int down = (y + kTile / 2) % kTile;
    if (down == 0) {
      upper.swap(lower);
      find_gains(tiles, std::min(y / kTile + 1, tiles.rows - 1), lower);
    }
    const uint16_t *above = upper.data();
    const uint16_t *below = lower.data();
    const auto *in = page.at<uint8_t>(0, y);
    auto *out = evened.view().at<uint8_t>(0, y);
    for (int64_t x = 0; x < width; ++x) {
      const auto gain = static_cast<uint16_t>(above[x] * (kTile - down) + below[x] * down);
      const auto grey = static_cast<int16_t>(uint32_t{static_cast<uint16_t>(in[x] << 4)} * gain >> 16);
      out[x] = static_cast<uint8_t>(std::min<int16_t>(grey, kWhite));
    }
  }
  return evened;
}

}  // namespace

Thresholded threshold(const View &page) {
  Tiles tiles = measure_tiles(page);
  const std::vector<size_t> edges = find_edges(page, tiles);
  cut_edges(tiles, edges);
  spread_cuts(tiles, edges);
  Thresholded result{apply_cuts(page, tiles)};
  if (!is_evenly_lit(tiles, edges)) {
    result.evened = even_out(page, tiles);
  }
  return result;
}

}  // namespace gpuimg::layout
