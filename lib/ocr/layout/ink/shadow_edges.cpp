#include "ocr/layout/ink/shadow_edges.hpp"

#include <algorithm>
#include <vector>

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/scan.hpp"

namespace gpuimg::layout {
namespace {

constexpr int kSide = 16;  // pixels; strokes are narrower

// Each grey becomes the best of the square that begins at it. What lies past a row's end is of no use.
template <class Best>
void filter(std::vector<uint8_t> &greys, size_t width, const Best &best) {
  std::vector<uint8_t> other(greys.size());
  for (const size_t direction : {size_t{1}, width}) {
    for (size_t step = direction; step < kSide * direction; step *= 2) {
      std::transform(greys.begin() + static_cast<int64_t>(step), greys.end(), greys.begin(), other.begin(),
                     best);
      greys.swap(other);
    }
  }
}

}  // namespace

void lift_shadow(const View &page, const Rect &area, double cut, const View &evened, Bitmap &ink) {
  const Rect all = bounds_of(page);
  const Rect around = area.grown(kSide - 1, kSide - 1);
  const auto width = static_cast<size_t>(around.width());
  std::vector<uint8_t> papers;
  papers.reserve(width * around.height());
  for (int y = around.top; y < around.bottom; ++y) {
    const auto *row = page.at<uint8_t>(0, std::clamp(y, 0, all.bottom - 1));
    const Rect inside = around.within(all);
    papers.insert(papers.end(), inside.left - around.left, row[0]);
    papers.insert(papers.end(), row + inside.left, row + inside.right);
    papers.insert(papers.end(), around.right - inside.right, row[all.right - 1]);
  }
  filter(papers, width, [](uint8_t a, uint8_t b) { return std::max(a, b); });
  filter(papers, width, [](uint8_t a, uint8_t b) { return std::min(a, b); });
  std::vector<uint8_t> flags(area.width());
  Bitmap light = Bitmap::white(ink.width, 1);
  const auto level = static_cast<uint8_t>(cut * kWhite);
  for (int y = area.top; y < area.bottom; ++y) {
    const auto *greys = page.at<uint8_t>(area.left, y);
    auto *out = evened.at<uint8_t>(area.left, y);
    const uint8_t *paper = &papers[(y - area.top) * width];
    for (int x = 0, count = area.width(); x < count; ++x) {
      const auto grey = static_cast<uint8_t>(static_cast<float>(kWhite * (greys[x] + 1)) /
                                             static_cast<float>(paper[x] + 1));
      flags[x] = grey < level ? 0 : 1;
      out[x] = grey;
    }
    std::fill(light.words.begin(), light.words.end(), 0);
    pack_part_of_row(flags, area.left, light, 0);
    std::transform(light.words.begin(), light.words.end(), ink.row(y), ink.row(y),
                   [](uint64_t gone, uint64_t word) { return word & ~gone; });
  }
}

}  // namespace gpuimg::layout
