// The samples are averaged on a grid, smoothed, which also fills its empty cells, and summed along each row.
#include "ocr/layout/warp.hpp"

#include <cmath>

namespace gpuimg::layout {
namespace {

constexpr double kCellInLetters = 7;
constexpr size_t kLeastSamples = 20;
constexpr double kLeastBend = 0.012;  // the root of the mean squared slope
constexpr double kDecayAlong = 0.25;  // of a sample's weight, from cell to cell
constexpr double kDecayAcross = 0.45;
constexpr double kLastCell = 1.001;  // from the last corner, so that rounding down never gives that

struct Mean {
  double sum = 0;
  double weight = 0;

  void add(const Mean &other, double share) {
    sum += share * other.sum;
    weight += share * other.weight;
  }
  // Far from any sample the lines are level.
  [[nodiscard]] double value() const { return sum / (weight + 1); }
};

void smooth(Mean *cells, size_t count, size_t stride, double decay) {
  for (size_t i = 1; i < count; ++i) {
    cells[i * stride].add(cells[(i - 1) * stride], decay);
  }
  for (size_t i = count - 1; i > 0; --i) {
    cells[(i - 1) * stride].add(cells[i * stride], decay);
  }
}

}  // namespace

bool Warp::bend(const std::vector<SlopeSample> &samples, double size) {
  if (samples.size() < kLeastSamples) {
    return false;
  }
  cell_ = kCellInLetters * size;
  const auto column_of = [&](const SlopeSample &sample) { return static_cast<size_t>(sample.x / cell_); };
  const auto row_of = [&](const SlopeSample &sample) {
    return static_cast<size_t>(std::lround(sample.y / cell_));
  };
  size_t rows = 0;
  for (const SlopeSample &sample : samples) {
    columns_ = std::max(columns_, column_of(sample) + 3);
    rows = std::max(rows, row_of(sample) + 2);
  }
  std::vector<Mean> slopes(columns_ * rows);
  for (const SlopeSample &sample : samples) {
    slopes[row_of(sample) * columns_ + column_of(sample)].add({sample.slope - skew_, 1}, sample.weight);
  }
  for (size_t y = 0; y < rows; ++y) {
    smooth(&slopes[y * columns_], columns_, 1, kDecayAlong);
  }
  for (size_t x = 0; x < columns_; ++x) {
    smooth(&slopes[x], rows, columns_, kDecayAcross);
  }
  double squares = 0;
  double misses = 0;
  for (const SlopeSample &sample : samples) {
    const double slope = slopes[row_of(sample) * columns_ + column_of(sample)].value();
    squares += slope * slope;
    misses += (sample.slope - skew_ - slope) * (sample.slope - skew_ - slope);
  }
  // Samples that scatter more than the curves bend, as those of Chinese do, show no curves.
  if (squares < misses || squares < kLeastBend * kLeastBend * static_cast<double>(samples.size())) {
    return false;
  }
  sags_.resize(slopes.size());
  for (size_t row = 0; row < sags_.size(); row += columns_) {
    for (size_t i = row + columns_ / 2; i + 1 < row + columns_; ++i) {
      sags_[i + 1] = sags_[i] + cell_ * slopes[i].value();
    }
    for (size_t i = row + columns_ / 2; i > row; --i) {
      sags_[i - 1] = sags_[i] - cell_ * slopes[i - 1].value();
    }
  }
  return true;
}

double Warp::sag(double x, double y) const {
  const size_t rows = sags_.size() / columns_;
  const double column = std::clamp(x / cell_, 0.0, static_cast<double>(columns_) - kLastCell);
  const double row = std::clamp(y / cell_, 0.0, static_cast<double>(rows) - kLastCell);
  const double *corner = &sags_[static_cast<size_t>(row) * columns_ + static_cast<size_t>(column)];
  const double across = column - std::floor(column);
  const double upper = corner[0] + across * (corner[1] - corner[0]);
  const double lower = corner[columns_] + across * (corner[columns_ + 1] - corner[columns_]);
  return upper + (row - std::floor(row)) * (lower - upper);
}

}  // namespace gpuimg::layout
