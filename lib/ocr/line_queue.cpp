#include "ocr/line_queue.hpp"

#include <algorithm>
#include <map>

namespace gpuimg {
namespace {

void grow(LineQueue::Size &size, const LineQueue::Entry &entry, int64_t sign) {
  size.lines += sign;
  size.steps += sign * entry.line->strip.steps;
  size.page_bytes += sign * entry.page_bytes;
}

struct Rows {
  i32 first = 0;
  i32 count = 0;
};

// Those of the page that a line's samples touch.
Rows rows_of(const LineQueue::Entry &entry) {
  constexpr int64_t kSpare = 3;
  const Strip &strip = entry.line->strip;
  const auto [highest, lowest] = std::minmax_element(std::begin(strip.top), std::end(strip.top));
  const int64_t last_row = entry.work->pixels.raster.height - 1;
  const int64_t height = int64_t{entry.line->network->height} * strip.pitch / PITCH_ONE;
  const int64_t first = std::clamp<int64_t>(*highest / SUBPIXELS - kSpare, 0, last_row);
  const int64_t last = std::clamp<int64_t>(*lowest / SUBPIXELS + height + kSpare, 0, last_row);
  return {static_cast<i32>(first), static_cast<i32>(last + 1 - first)};
}

}  // namespace

void LineQueue::add(const Entry &entry) {
  entries_.push_back(entry);
  grow(size_, entry, 1);
}

LineQueue::Lines LineQueue::take(const Size &limit) {
  Lines lines;
  for (Size taken; !entries_.empty() && (lines.empty() || !taken.reaches(limit)); entries_.pop_front()) {
    lines.push_back(entries_.front());
    grow(taken, lines.back(), 1);
    grow(size_, lines.back(), -1);
  }
  std::stable_sort(lines.begin(), lines.end(),
                   [](const Entry &a, const Entry &b) { return a.line->strip.steps > b.line->strip.steps; });
  return lines;
}

// A GPU copies every page of a batch. Where a page's lines cover little of it, each takes only its own rows.
LineBatch batch_of(const LineQueue::Lines &lines) {
  std::map<int64_t, int64_t> covered;
  for (const LineQueue::Entry &entry : lines) {
    covered[entry.page] += rows_of(entry).count;
  }
  LineBatch batch{.network = lines.front().line->network};
  std::map<int64_t, i32> places;
  i32 steps = 0;
  for (const LineQueue::Entry &entry : lines) {
    Strip &strip = batch.strips.emplace_back(entry.line->strip);
    strip.first_step = steps;
    steps += strip.steps;
    strip.page = static_cast<i32>(batch.pages.size());
    PagePixels pixels = entry.work->pixels;
    if (covered[entry.page] < pixels.raster.height) {
      const Rows rows = rows_of(entry);
      pixels.data += int64_t{rows.first} * pixels.raster.row_bytes;
      pixels.raster.height = rows.count;
      for (i32 &top : strip.top) {
        top -= rows.first * SUBPIXELS;
      }
    } else {
      strip.page = places.try_emplace(entry.page, strip.page).first->second;
    }
    if (strip.page == std::ssize(batch.pages)) {
      batch.pages.push_back(pixels);
    }
  }
  return batch;
}

}  // namespace gpuimg
