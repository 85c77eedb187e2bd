#include "ocr/layout/ink/ground.hpp"

#include <utility>

#include "ocr/layout/bit_rows.hpp"
#include "ocr/layout/ink/threshold.hpp"
#include "ocr/layout/wide_vectors.hpp"

namespace gpuimg::layout {
namespace {

constexpr int kLeastEdge = 12;     // in grey levels
constexpr int kEdgeOverNoise = 4;  // in units of noise_of()
constexpr int kSampleStep = 8;     // pixels
constexpr int kSampledRows = 64;   // at least

uint8_t step_between(uint8_t a, uint8_t b) {
  return static_cast<uint8_t>(std::max(a, b) - std::min(a, b));
}

WIDE_VECTORS void flag_edges(const uint8_t *row, const uint8_t *right, const uint8_t *below, int64_t count,
                             uint8_t least, uint8_t *flags) {
  for (int64_t i = 0; i < count; ++i) {
    flags[i] = std::max(step_between(row[i], right[i]), step_between(row[i], below[i])) > least ? 1 : 0;
  }
}

// From a flag for each of three samples to one for each pixel.
WIDE_VECTORS void join_channels(const uint8_t *samples, int64_t width, uint8_t *flags) {
  for (int64_t x = 0; x < width; ++x) {
    flags[x] = samples[3 * x] | samples[3 * x + 1] | samples[3 * x + 2];
  }
}

}  // namespace

Ground::Ground(const Zone &zone, const View &page)
    : box_(zone.box),
      columns_(divide_up(box_.width(), kCell)),
      cells_(columns_ * divide_up(box_.height(), kCell)) {
  std::vector<int> counts(cells_.size());
  const int row_step = std::clamp(box_.height() / kSampledRows, 1, kSampleStep);
  for (const Run &run : zone.runs) {
    const int first = run.left + std::min(run.length(), kSampleStep) / 2;
    for (int x = first; (run.y - box_.top) % row_step == 0 && x < run.right; x += kSampleStep) {
      const Colour colour = colour_at(page, x, run.y);
      const int weight = std::min(run.length(), kSampleStep);  // short runs lie in the blur between letters
      Colour &sum = cells_[cell_of(x, run.y)];
      sum = {sum.red + weight * colour.red, sum.green + weight * colour.green,
             sum.blue + weight * colour.blue};
      counts[cell_of(x, run.y)] += weight;
    }
  }
  std::vector<size_t> known;
  for (size_t i = 0; i < cells_.size(); ++i) {
    if (counts[i] > 0) {
      cells_[i] = {cells_[i].red / counts[i], cells_[i].green / counts[i], cells_[i].blue / counts[i]};
      known.push_back(i);
    }
  }
  for (size_t next = 0; next < known.size(); ++next) {
    const size_t from = known[next];
    const size_t column = from % columns_;
    for (const size_t to : {column > 0 ? from - 1 : from, column + 1 < columns_ ? from + 1 : from,
                            from - std::min(from - column, columns_), from + columns_}) {
      if (to < cells_.size() && std::exchange(counts[to], 1) == 0) {
        cells_[to] = cells_[from];
        known.push_back(to);
      }
    }
  }
}

Bitmap find_flat_pixels(const View &page) {
  const auto least =
      static_cast<uint8_t>(std::clamp(kEdgeOverNoise * noise_of(page), kLeastEdge, INT8_MAX + 0));
  const int64_t channels = page.channels;
  const int64_t last = (page.width - 1) * channels;
  std::vector<uint8_t> samples(page.width * channels);
  Bitmap flat = bitmap_of_flags(page, [&](int y, uint8_t *flags) {
    const auto *row = page.at<uint8_t>(0, y);
    const auto *below = page.at<uint8_t>(0, std::min<int64_t>(y + 1, page.height - 1));
    uint8_t *out = channels == 1 ? flags : samples.data();
    flag_edges(row, row + channels, below, last, least, out);
    flag_edges(row + last, row + last, below + last, channels, least, out + last);
    if (channels > 1) {
      join_channels(out, page.width, flags);
    }
  });
  for (int y = 0; y < page.height; ++y) {
    for_each_word(flat.row(y), 0, static_cast<int>(page.width),
                  [](uint64_t &word, uint64_t mask) { word ^= mask; });
  }
  return flat;
}

std::vector<Run> hull_of(const Zone &zone) {
  std::vector<Run> rows;
  for (const Run &run : zone.runs) {
    if (rows.empty() || rows.back().y != run.y) {
      rows.push_back(run);
    }
    rows.back().right = run.right;
  }
  const auto widen = [](Run &row, const Run &by) {
    row = {row.y, std::min(row.left, by.left), std::max(row.right, by.right)};
  };
  std::vector<Run> from_below = rows;
  for (size_t i = 1; i < rows.size(); ++i) {
    widen(rows[i], rows[i - 1]);
    widen(from_below[rows.size() - 1 - i], from_below[rows.size() - i]);
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i] = {rows[i].y, std::max(rows[i].left, from_below[i].left),
               std::min(rows[i].right, from_below[i].right)};
  }
  return rows;
}

}  // namespace gpuimg::layout
