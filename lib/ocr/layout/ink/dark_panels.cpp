#include "ocr/layout/ink/dark_panels.hpp"

#include <numeric>

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/fragments.hpp"

namespace gpuimg::layout {
namespace {

constexpr int kLongRun = 48;
constexpr double kLeastFill = 0.45;
constexpr int kLettersBesidePicture = 12;
constexpr double kWidestStroke = 0.42;  // of a letter's height; bold print has about a third
// Of a page that is dark all over: the black shares of its area and of its outermost pixels.
constexpr double kDarkPageFill = 0.6;
constexpr double kDarkPageRim = 0.9;

// For each row, the pixels that have long runs both above and below them: the panel without the letters that
// hang on its outside, also when it is skewed.
std::vector<Rect> outline(const Bitmap &part) {
  const Rect all = bounds_of(part);
  const int long_run = std::min(all.width() / 2, std::max(kLongRun, all.width() / 8));
  std::vector<int> edges(part.width + 1);
  std::vector<Rect> rows;
  for (int y = 0; y < all.bottom; ++y) {
    Rect &row = rows.emplace_back(Rect{all.right, y, 0, y + 1});
    for (int i = find_runs(part, y, edges.data()) - 2; i >= 0; i -= 2) {
      if (edges[i + 1] - edges[i] >= long_run) {
        row.include({edges[i], y, edges[i + 1], y + 1});
      }
    }
  }
  std::vector<Rect> from_below = rows;
  for (int y = 1; y < all.bottom; ++y) {
    rows[y].include(rows[y - 1]);
    from_below[all.bottom - 1 - y].include(from_below[all.bottom - y]);
  }
  for (int y = 0; y < all.bottom; ++y) {
    rows[y] = rows[y].within(from_below[y]);
  }
  std::erase_if(rows, [](const Rect &row) { return row.width() <= 0; });
  return rows;
}

Bitmap holes_in(const Bitmap &part, const std::vector<Rect> &rows) {
  Bitmap holes = Bitmap::white(part.width, part.height);
  for (const Rect &row : rows) {
    const uint64_t *from = part.row(row.top) + row.left / 64;
    for_each_word(holes.row(row.top), row.left, row.right,
                  [&](uint64_t &word, uint64_t mask) { word = ~*from++ & mask; });
  }
  return holes;
}

int64_t letters_in_words(const std::vector<Blob> &blobs) {
  int64_t letters = 0;
  for (const Fragment &fragment : find_fragments(blobs, 0).text) {
    letters += fragment.is_word() ? fragment.stroked : 0;
  }
  return letters;
}

// However few letters a page has, they are light if it is dark and holds nothing else.
bool is_dark_page(const Bitmap &page, const Blob &blob, const std::vector<Blob> &blobs) {
  const Rect all = bounds_of(page);
  const double rim = count_black(page, all) - count_black(page, all.grown(-1, -1));
  return blob.box.area() == all.area() && blob.fill() > kDarkPageFill &&
         rim >= kDarkPageRim * (all.area() - all.grown(-1, -1).area()) &&
         std::count_if(blobs.begin(), blobs.end(), [](const Blob &other) { return other.has_strokes(); }) <=
             1;
}

}  // namespace

// A picture's light patches are of all sizes, and a screen's or a weave's have no strokes.
bool are_letters(const std::vector<Blob> &holes, int least) {
  const double size = typical_height(holes);
  int64_t letters = 0;
  int64_t letter_pixels = 0;
  int64_t pixels = 0;
  for (const Blob &hole : holes) {
    pixels += hole.pixels;
    if (hole.has_strokes() && hole.box.height() <= 4 * size &&
        hole.stroke_width() < kWidestStroke * hole.box.height()) {
      ++letters;
      letter_pixels += hole.pixels;
    }
  }
  if (letters >= least && 4 * letters >= std::ssize(holes) && 2 * letter_pixels >= pixels) {
    return true;
  }
  // Beside a picture, letters show by making words.
  return letters >= kLettersBesidePicture && 5 * letters_in_words(holes) >= 3 * letters;
}

std::vector<DarkPanel> find_dark_panels(const Bitmap &page, const std::vector<Blob> &blobs) {
  std::vector<DarkPanel> panels;
  std::vector<Rect> boxes;
  for (const Blob &blob : blobs) {
    const Rect &box = blob.box;
    if (box.area() == bounds_of(page).area() && is_dark_page(page, blob, blobs)) {
      return {DarkPanel{box}};
    }
    if (box.width() < kLongRun || box.height() < 2 * kLeastLetterHeight || blob.fill() < kLeastFill ||
        !blob.has_strokes()) {
      continue;
    }
    const Bitmap part = cut_out(page, box);
    const std::vector<Rect> rows = outline(part);
    const Bitmap holes = holes_in(part, rows);
    const double area = std::accumulate(rows.begin(), rows.end(), 0.0,
                                        [](double sum, const Rect &row) { return sum + row.area(); });
    if (count_black(holes, bounds_of(holes)) < kMostLightInk * area &&
        are_letters(find_blobs(holes), kLettersOnADarkPanel) &&
        std::none_of(boxes.begin(), boxes.end(), [&](const Rect &taken) { return taken.meets(box); })) {
      DarkPanel &panel = panels.emplace_back();
      for (const Rect &row : rows) {
        panel.push_back(row.moved(box.left / 64 * 64, box.top));
      }
      boxes.push_back(box);
    }
  }
  return panels;
}

}  // namespace gpuimg::layout
