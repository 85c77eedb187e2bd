#include "ocr/layout/ink/threshold.hpp"

#include <functional>
#include <type_traits>
#include <utility>

#include "core/large_image.hpp"
#include "core/quantile.hpp"
#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/histogram.hpp"
#include "ocr/layout/ink/colour.hpp"
#include "ocr/layout/ink/shadow_edges.hpp"
#include "ocr/layout/morphology.hpp"
#include "ocr/layout/scan.hpp"
#include "ocr/layout/wide_vectors.hpp"

namespace gpuimg::layout {
namespace {

constexpr int kTile = 16;
constexpr int kLeastContrast = 20;
// In units of the median step between neighbouring pixels: the range of a few tiles of noise is about 8.
constexpr int kContrastOverNoise = 10;
constexpr double kContrastOverGrain = 2;
// Quantiles of the tiles' ranges. A title page has print in a hundredth of its tiles.
constexpr double kCalmTiles = 0.35;
constexpr double kStrongTiles = 0.997;
constexpr double kMostGrain = 0.6;  // of the strong tiles' range
constexpr double kCalmRow = 0.35;   // its range, over that of a tile of print
constexpr float kStrongestTexture =
    0.6F;  // contrast; a screen of black dots has more, and print may stand on it
constexpr int kFaintestRange = 16;
constexpr float kFaintestContrast = 0.1F;
// Shares of the text's contrast. What has less is a stain, or shows through from the back of the sheet.
constexpr double kFaintestInk = 0.3;
constexpr double kFaintestBesideInk = 0.55;
constexpr double kInkInShadow = 0.7;
constexpr int kBesideInTiles = 6;
constexpr double kUsualContrast = 0.75;  // a quantile over the tiles with edges
// Another tile's contrast over that of a faint one: from here it is alike, and from here fainter.
constexpr float kAlike = 0.8F;
constexpr float kFainter = 0.35F;
// The paper's level in the darkest twentieth of the print, over that in the lightest.
constexpr double kEvenLight = 0.85;
constexpr double kTwentieth = 0.05;
// Where to cut, from ink at 0 to paper at 1: above the middle, so that blurred hairlines hold together.
constexpr double kUsualCut = 0.5625;
constexpr double kCutOfSmallPrint = 0.67;
constexpr double kInsideStroke = 0.45;  // a tile no lighter than this, from ink to paper, has no paper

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

// Of each column, over four rows.
WIDE_VECTORS void widen_extremes(std::array<const uint8_t *, 4> rows, int64_t width,
                                 uint8_t *__restrict darkest, uint8_t *__restrict lightest) {
  const auto [a, b, c, d] = rows;
  for (int64_t x = 0; x < width; ++x) {
    darkest[x] = std::min(darkest[x], std::min(std::min(a[x], b[x]), std::min(c[x], d[x])));
    lightest[x] = std::max(lightest[x], std::max(std::max(a[x], b[x]), std::max(c[x], d[x])));
  }
}

// Of `count` pairs.
WIDE_VECTORS void halve_extremes(const uint8_t *darks, const uint8_t *lights, int64_t count,
                                 uint8_t *__restrict darkest, uint8_t *__restrict lightest) {
  for (int64_t x = 0; x < count; ++x) {
    darkest[x] = std::min(darks[2 * x], darks[2 * x + 1]);
    lightest[x] = std::max(lights[2 * x], lights[2 * x + 1]);
  }
}

Tiles measure_tiles(const View &page) {
  Tiles tiles{static_cast<int>(divide_up(page.width, kTile)),
              static_cast<int>(divide_up(page.height, kTile))};
  tiles.all.resize(tiles.index(0, tiles.rows));
  const int64_t width = round_up(page.width, kTile);
  std::vector<uint8_t> darkest(2 * width);  // of each column, then of each two, and so on
  std::vector<uint8_t> lightest(darkest.size());
  const auto row_at = [&](int64_t y) { return page.at<const uint8_t>(0, std::min(y, page.height - 1)); };
  for (int row = 0; row < tiles.rows; ++row) {
    std::fill_n(darkest.begin(), width, kWhite);
    std::fill_n(lightest.begin(), width, 0);
    for (int y = row * kTile; y < (row + 1) * kTile; y += 4) {
      widen_extremes({row_at(y), row_at(y + 1), row_at(y + 2), row_at(y + 3)}, page.width, darkest.data(),
                     lightest.data());
    }
    int64_t at = 0;
    for (int64_t count = width; count > tiles.columns; at += count, count /= 2) {
      halve_extremes(&darkest[at], &lightest[at], count / 2, &darkest[at + count], &lightest[at + count]);
    }
    for (int x = 0; x < tiles.columns; ++x) {
      tiles.all[tiles.index(x, row)] = {darkest[at + x], lightest[at + x]};
    }
  }
  return tiles;
}

std::vector<float> contrasts_of(const Tiles &tiles) {
  std::vector<float> contrasts(tiles.all.size());
  std::transform(tiles.all.begin(), tiles.all.end(), contrasts.begin(),
                 [](const Tile &tile) { return tile.contrast(); });
  return contrasts;
}

// Whether a faint tile shows print from the back of the sheet. That comes in every strength, where grey print
// has one.
bool shows_through(const Tiles &tiles, const std::vector<float> &contrasts, size_t tile) {
  const float contrast = contrasts[tile];
  int stronger = 0;
  int alike = 0;
  int fainter = 0;
  tiles.for_each_around(tile, kBesideInTiles, [&](size_t near) {
    const float other = contrasts[near];
    const int is_as_strong = other >= kAlike * contrast ? 1 : 0;
    stronger += static_cast<float>(kFaintestBesideInk) * other > contrast ? 1 : 0;
    alike += is_as_strong & (kAlike * other < contrast ? 1 : 0);
    fainter += (1 - is_as_strong) & (other >= kFainter * contrast ? 1 : 0);
  });
  return stronger > 0 && 2 * fainter >= alike;
}

// The range that stands out from the paper's grain, which the calmer tiles show; 0 if even those hold print.
int least_over_grain(const Tiles &tiles) {
  Histogram ranges;
  for (const Tile &tile : tiles.all) {
    ranges.add(static_cast<uint8_t>(tile.range()));
  }
  const double least = kContrastOverGrain * ranges.quantile(kCalmTiles);
  return least < kMostGrain * ranges.quantile(kStrongTiles) ? static_cast<int>(least) : 0;
}

template <class Count>
int range_of(const uint8_t *greys, Count count) {
  uint8_t dark = kWhite;
  uint8_t light = 0;
  for (int x = 0; x < count; ++x) {
    dark = std::min(dark, greys[x]);
    light = std::max(light, greys[x]);
  }
  return light - dark;
}

// Between lines of print runs bare paper: some row in the tile, or near it, is far calmer than the tile.
bool has_calm_row(const View &page, const Tiles &tiles, size_t tile) {
  const auto left = static_cast<int>(tile % tiles.columns) * kTile;
  const auto top = static_cast<int>(tile / tiles.columns) * kTile;
  const Rect rows =
      Rect{left, top, left + kTile, top + kTile}.grown(kTile / 2.0, kTile).within(bounds_of(page));
  for (int y = rows.top; y < rows.bottom; ++y) {
    const auto *row = page.at<uint8_t>(rows.left, y);
    const int range = rows.width() == 2 * kTile ? range_of(row, std::integral_constant<int, 2 * kTile>())
                                                : range_of(row, rows.width());
    if (range < kCalmRow * tiles.all[tile].range()) {
      return true;
    }
  }
  return false;
}

// Cloth, wood or a photo: edges all round, of about one strength, and no bare paper among them.
bool is_texture(const View &page, const Tiles &tiles, size_t tile) {
  int calmest = kWhite;
  tiles.for_each_around(tile, 1, [&](size_t near) { calmest = std::min(calmest, tiles.all[near].range()); });
  return calmest >= kCalmRow * tiles.all[tile].range() && !has_calm_row(page, tiles, tile);
}

std::vector<size_t> find_edges(const View &page, const Tiles &tiles, Print print) {
  const int least_range = std::clamp(std::max(kContrastOverNoise * noise_of(page), least_over_grain(tiles)),
                                     kLeastContrast, kWhite / 2);
  // In a shadow, the paper's grain is dimmed with the print.
  const int least_range_in_shadow = std::max(least_range / 3, kLeastContrast);
  const auto is_print = [&](size_t i) {
    return print == Print::small || tiles.all[i].contrast() > kStrongestTexture ||
           !is_texture(page, tiles, i);
  };
  std::vector<size_t> edges;
  std::vector<float> contrasts;
  for (size_t i = 0; i < tiles.all.size(); ++i) {
    const Tile &tile = tiles.all[i];
    if (tile.range() >= least_range && is_print(i)) {
      edges.push_back(i);
      contrasts.push_back(tile.contrast());
    } else if (tile.range() >= least_range_in_shadow && tile.range() < least_range) {
      edges.push_back(i);
    }
  }
  const double usual = quantile(contrasts, kUsualContrast);
  const std::vector<float> all_contrasts = contrasts_of(tiles);
  std::erase_if(edges, [&](size_t i) {
    const float contrast = all_contrasts[i];
    if (tiles.all[i].range() < least_range) {
      return contrasts.empty() || contrast < kInkInShadow * usual || !is_print(i);
    }
    return contrast < kFaintestInk * usual ||
           (contrast < kFaintestBesideInk * usual && print == Print::usual &&
            shows_through(tiles, all_contrasts, i));
  });
  return edges;
}

void cut_edges(Tiles &tiles, const std::vector<size_t> &edges, double level) {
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
    tile.paper = tile.light > dark + kInsideStroke * (light - dark) ? tile.light : light;
    tile.cut = static_cast<uint8_t>(std::lround(dark + level * (tile.paper - dark)));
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

void set_cuts(Tiles &tiles, const std::vector<size_t> &edges, Print print) {
  cut_edges(tiles, edges, print == Print::small ? kCutOfSmallPrint : kUsualCut);
  spread_cuts(tiles, edges);
}

WIDE_VECTORS void flag_darker(const uint8_t *row, const uint8_t *cuts, int64_t width, uint8_t *flags) {
  for (int64_t x = 0; x < width; ++x) {
    flags[x] = row[x] < cuts[x] ? 1 : 0;
  }
}

Bitmap apply_cuts(const View &page, const Tiles &tiles) {
  Bitmap ink = Bitmap::white(page.width, page.height);
  std::vector<uint8_t> cuts(round_up(page.width, kTile));
  std::vector<uint8_t> flags(round_up(page.width, 64));
  for (int row = 0; row < tiles.rows; ++row) {
    bool has_ink = false;
    for (int x = 0; x < tiles.columns; ++x) {
      const Tile &tile = tiles.all[tiles.index(x, row)];
      std::fill_n(&cuts[size_t{kTile} * x], kTile, tile.cut);
      has_ink = has_ink || tile.dark < tile.cut;
    }
    for (int y = row * kTile; has_ink && y < std::min<int64_t>(int64_t{row + 1} * kTile, page.height); ++y) {
      flag_darker(page.at<uint8_t>(0, y), cuts.data(), page.width, flags.data());
      pack_row(flags.data(), ink, y);
    }
  }
  return ink;
}

bool is_evenly_lit(const Tiles &tiles, const std::vector<size_t> &edges) {
  Histogram papers;
  for (const size_t i : edges) {
    papers.add(tiles.all[i].paper);
  }
  return papers.quantile(kTwentieth) >= kEvenLight * papers.quantile(1 - kTwentieth);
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

// The row lies `down` pixels below the gains `above`.
WIDE_VECTORS void apply_gains(const uint8_t *in, const uint16_t *above, const uint16_t *below, int down,
                              int64_t width, uint8_t *out) {
  for (int64_t x = 0; x < width; ++x) {
    const auto gain = static_cast<uint16_t>(above[x] * (kTile - down) + below[x] * down);
    const auto grey = static_cast<int16_t>(uint32_t{static_cast<uint16_t>(in[x] << 4)} * gain >> 16);
    out[x] = static_cast<uint8_t>(std::min<int16_t>(grey, kWhite));
  }
}

Image even_out(const View &page, const Tiles &tiles) {
  Image evened = large_image(page);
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
    apply_gains(page.at<uint8_t>(0, y), upper.data(), lower.data(), down, width,
                evened.view().at<uint8_t>(0, y));
  }
  return evened;
}

// Where print stands in the light, and close by in the shade.
void lift_shadows(const View &page, const Tiles &tiles, const std::vector<size_t> &edges,
                  Thresholded &result) {
  constexpr double kLightestShade = 0.72;  // over the paper in the light
  constexpr double kDarkestShade = 0.28;
  constexpr int kLikeShade = 12;  // within one part in so many
  constexpr int kReach = 4;       // tiles
  constexpr int kTilesOfAWord = 5;
  Bitmap near = Bitmap::white(tiles.columns, tiles.rows);
  std::vector<uint8_t> papers(tiles.all.size());
  std::vector<uint8_t> lit = papers;  // without the page's own edge, which is no print
  std::vector<float> cuts;
  for (const size_t i : edges) {
    lit[i] = papers[i] = tiles.all[i].paper;
    tiles.for_each_around(i, 1, [&](size_t other) { lit[i] = std::min(lit[i], tiles.all[other].light); });
    cuts.push_back(static_cast<float>(tiles.all[i].cut) / static_cast<float>(papers[i] + 1));
  }
  const double cut = median(cuts);
  for (const size_t i : edges) {
    uint8_t lightest = 0;
    int alike = 0;
    tiles.for_each_around(i, kReach, [&](size_t other) {
      lightest = std::max(lightest, lit[other]);
      alike += step_between(papers[other], papers[i]) <= papers[i] / kLikeShade ? 1 : 0;
    });
    if (papers[i] <= kLightestShade * lightest && papers[i] >= kDarkestShade * lightest &&
        alike >= kTilesOfAWord && tiles.all[i].contrast() >= 1 - cut && has_calm_row(page, tiles, i)) {
      const auto x = static_cast<int>(i % tiles.columns);
      set_black(near, static_cast<int>(i / tiles.columns), x, x + 1);
    }
  }
  for_each_run(thickened(std::move(near), kReach, kReach), [&](int y, int left, int right) {
    const Rect area = Rect{left * kTile, y * kTile, right * kTile, (y + 1) * kTile}.within(bounds_of(page));
    lift_shadow(page, area, (1 + 2 * cut) / 3, result.evened->view(), result.ink);
  });
}

// One row, which is black where any of the rows [top, bottom) is.
Bitmap inked_columns(const Bitmap &ink, int top, int bottom) {
  Bitmap columns = Bitmap::white(ink.width, 1);
  for (int y = std::max(top, 0); y < std::min<int64_t>(bottom, ink.height); ++y) {
    std::transform(columns.words.begin(), columns.words.end(), ink.row(y), columns.words.begin(),
                   std::bit_or());
  }
  return columns;
}

}  // namespace

int noise_of(const View &page) {
  Histogram steps;
  const int64_t y_step = 1 + page.height / 64;
  const int64_t x_step = 1 + page.width / 64;
  for (int64_t y = 0; y < page.height; y += y_step) {
    for (int64_t x = 0; x + 2 < page.width; x += x_step) {
      steps.add(step_between(*page.at<uint8_t>(x, y), *page.at<uint8_t>(x + 2, y)));
    }
  }
  // The lower quartile, doubled, since a tight crop of small text is mostly edges.
  return 2 * steps.quantile(1.0 / 4);
}

std::vector<Blob> find_faint_blobs(const View &page, const Bitmap &ink) {
  Tiles tiles = measure_tiles(page);
  const int least_range = std::max(least_over_grain(tiles), kFaintestRange);
  std::vector<size_t> faint;
  for (int y = 0; y < tiles.rows; ++y) {
    const Bitmap inked = inked_columns(ink, y * kTile - 1, (y + 1) * kTile + 1);
    for (int x = 0; x < tiles.columns; ++x) {
      Tile &tile = tiles.all[tiles.index(x, y)];
      if (tile.range() < least_range || tile.contrast() < kFaintestContrast) {
        continue;
      }
      if (count_black(inked, {x * kTile - 1, 0, (x + 1) * kTile + 1, 1}) == 0 &&
          !is_texture(page, tiles, tiles.index(x, y))) {
        faint.push_back(tiles.index(x, y));
      } else {
        tile.dark = tile.light;
      }
    }
  }
  if (faint.size() < 3) {
    return {};
  }
  cut_edges(tiles, faint, kUsualCut);
  return find_blobs(apply_cuts(page, tiles));
}

Bitmap ink_of(const View &page, Print print) {
  Tiles tiles = measure_tiles(page);
  set_cuts(tiles, find_edges(page, tiles, print), print);
  return apply_cuts(page, tiles);
}

Thresholded threshold(const View &page, Print print) {
  Tiles tiles = measure_tiles(page);
  const std::vector<size_t> edges = find_edges(page, tiles, print);
  set_cuts(tiles, edges, print);
  Thresholded result{apply_cuts(page, tiles)};
  if (!is_evenly_lit(tiles, edges)) {
    result.evened = even_out(page, tiles);
    lift_shadows(page, tiles, edges, result);
  }
  return result;
}

}  // namespace gpuimg::layout
