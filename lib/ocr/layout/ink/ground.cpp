#include "ocr/layout/ink/ground.hpp"

#include <utility>

namespace gpuimg::layout {
namespace {

constexpr int kSampleStep = 8;    // pixels
constexpr int kSampledRows = 64;  // at least

}  // namespace

Ground::Ground(const Zone &zone, const View &page)
    : box_(zone.box),
      columns_(divide_up(box_.width(), kCell)),
      cells_(columns_ * divide_up(box_.height(), kCell)) {
  std::vector<int> counts(cells_.size());
  const int row_step = std::clamp(box_.height() / kSampledRows, 1, 2 * kSampleStep);
  int sampled_row = box_.top;
  for (const Run &run : zone.runs) {
    while (sampled_row < run.y) {
      sampled_row += row_step;
    }
    const int first = run.left + std::min(run.length(), kSampleStep) / 2;
    for (int x = first; run.y == sampled_row && x < run.right; x += kSampleStep) {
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
