#include "ocr/layout/strokes.hpp"

#include <utility>

#include "core/quantile.hpp"
#include "ocr/layout/rect_grid.hpp"

namespace gpuimg::layout {
namespace {

constexpr double kWholeCharacters = 0.9;  // a quantile of the blobs' heights
constexpr int kSlenderestPart = 4;
constexpr double kLeastFill = 0.15;
constexpr double kSmallestSize = 20;  // pixels; in smaller print the strokes run together anyway
// In that size.
constexpr double kWidestGap = 0.25;
constexpr double kLargestCharacter = 1.25;

int side_of(const Rect &box) {
  return std::max(box.width(), box.height());
}

double character_size(const std::vector<Blob> &blobs) {
  std::vector<int> heights;
  for (const Blob &blob : blobs) {
    // Where there is little text, the tallest may be the strokes of a drawing.
    const bool is_drawn = blob.box.height() > kSlenderestPart * blob.box.width() || blob.fill() < kLeastFill;
    if (blob.has_strokes() && !blob.is_amid_specks && !is_drawn) {
      heights.push_back(blob.box.height());
    }
  }
  return quantile(heights, kWholeCharacters);
}

// The largest pieces go first, and take their neighbours for as long as they stay within a character's size.
std::vector<Blob> join_within_size(std::vector<Blob> blobs) {
  constexpr int kRounds = 3;
  const double size = character_size(blobs);
  if (size < kSmallestSize) {
    return blobs;
  }
  const double largest = kLargestCharacter * size;
  std::stable_sort(blobs.begin(), blobs.end(),
                   [](const Blob &a, const Blob &b) { return a.pixels > b.pixels; });
  const RectGrid grid(blobs, [](const Blob &blob) { return blob.box; });
  for (int host = 0; host < std::ssize(blobs); ++host) {
    Blob &whole = blobs[host];
    for (int round = 0; round < kRounds && whole.pixels > 0 && side_of(whole.box) <= largest; ++round) {
      grid.for_each(whole.box.grown(0, kWidestGap * size), [&](int guest) {
        Rect both = whole.box;
        both.include(blobs[guest].box);
        if (guest > host && blobs[guest].pixels > 0 && side_of(both) <= largest) {
          whole.box = both;
          whole.pixels += std::exchange(blobs[guest].pixels, 0);
          whole.runs += blobs[guest].runs;
        }
      });
    }
  }
  std::erase_if(blobs, [](const Blob &blob) { return blob.pixels == 0; });
  return blobs;
}

}  // namespace

// Where most characters are broken, only the first joining shows their true size.
std::vector<Blob> join_strokes(std::vector<Blob> blobs) {
  return join_within_size(join_within_size(std::move(blobs)));
}

}  // namespace gpuimg::layout
