#include "denoise/estimate/correlation.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr std::array<int64_t, 15> kLags = {4, 6, 9, 13, 19, 28, 40, 58, 84, 120, 170, 250, 360, 520, 750};
// Rows are skipped beyond this many pairs of pixels for each lag.
constexpr int64_t kMostPairs = 1 << 18;
constexpr int64_t kShortestOverlap = 8;

// The weighted difference along rows, with a margin of zeros so that any shift can be read.
struct Field {
  static constexpr int64_t kMargin = Lag::kShifts;

  Plane gradient;
  Plane weights;
  double squares = 0;
  double sample_sum = 0;
  double squared_weights = 0;
};

// Judged on the pixels around, so that the choice does not depend on the stripe at this one.
float surroundings(const float *row, int64_t x, int64_t width) {
  constexpr int64_t kReach = 6;
  return (row[std::max<int64_t>(x - kReach, 0)] + row[std::min(x + 1 + kReach, width - 1)]) / 2;
}

Field make_field(const Plane &samples, Plane weights, const CorrelationRequest &request) {
  Field field{Plane(samples.width + 2 * Field::kMargin, samples.height), std::move(weights)};
  for (int64_t y = 0; y < samples.height; ++y) {
    const float *row = samples.row(y);
    float *weight = field.weights.row(y);
    float *gradient = field.gradient.row(y) + Field::kMargin;
    for (int64_t x = 0; x < samples.width; ++x) {
      if (weight[x] > 0 && request.emphasis == Emphasis::everywhere) {
        weight[x] = 1;
      } else if (request.emphasis != Emphasis::calm &&
                 (surroundings(row, x, samples.width) > request.middle) !=
                     (request.emphasis == Emphasis::bright)) {
        weight[x] = 0;
      }
      if (request.quarter && *request.quarter != 2 * x / samples.width + 2 * (2 * y / samples.height)) {
        weight[x] = 0;
      }
      if (weight[x] > 0) {
        gradient[x] = weight[x] * (row[x + 1] - row[x]);
        field.squares += gradient[x] * gradient[x];
        field.sample_sum += weight[x] * weight[x] * row[x];
        field.squared_weights += weight[x] * weight[x];
      }
    }
  }
  return field;
}

Field make_field(const Patch &patch, const CorrelationRequest &request) {
  return request.direction.transposed
             ? make_field(patch.samples.transposed(), patch.weights.transposed(), request)
             : make_field(patch.samples, patch.weights, request);
}

// Adds the products to the lag's values, and those of the weights to its trust.
void add_pairs(const Field &first, const Field &second, int64_t most_pairs, Lag &lag) {
  const int64_t width = first.weights.width;
  const int64_t rows = first.weights.height - lag.along;
  const int64_t shift = lag.first_shift + Lag::kShifts / 2;
  const int64_t begin = std::max<int64_t>(-shift, 0);
  const int64_t end = std::min(width, width - shift);
  if (rows < kShortestOverlap || end - begin < kShortestOverlap) {
    return;
  }
  const int64_t stride = divide_up(rows * (end - begin), most_pairs);
  for (int64_t y = stride / 2; y < rows; y += stride) {
    const float *here = first.gradient.row(y) + Field::kMargin;
    const float *there = second.gradient.row(y + lag.along) + Field::kMargin;
    std::array<float, Lag::kShifts> sums{};
    float pairs = 0;
    for (int64_t x = begin; x < end; ++x) {
      const float value = here[x];
      const float *shifted = there + x + lag.first_shift;
      for (int i = 0; i < Lag::kShifts; ++i) {
        sums[i] += value * shifted[i];
      }
      pairs += first.weights.row(y)[x] * second.weights.row(y + lag.along)[x + shift];
    }
    for (int i = 0; i < Lag::kShifts; ++i) {
      lag.values[i] += static_cast<double>(stride) * sums[i];
    }
    lag.trust += static_cast<double>(stride) * pairs;
  }
}

}  // namespace

Correlation Correlator::operator()(const std::vector<Patch> &patches, const std::vector<Patch> &others,
                                   const CorrelationRequest &request) const {
  progress_.advance(0);
  Correlation found{request.direction};
  for (const int64_t along : kLags) {
    if (along <= request.longest_lag) {
      found.lags.push_back(
          {along, std::llround(request.direction.slope * static_cast<double>(along)) - Lag::kShifts / 2});
    }
  }
  for (size_t i = 0; i < patches.size(); ++i) {
    const Field first = make_field(patches[i], request);
    const Field other = &patches == &others ? Field{} : make_field(others[i], request);
    workers_.for_each(std::ssize(found.lags), [&](int64_t lag) {
      add_pairs(first, &patches == &others ? first : other, kMostPairs / std::ssize(patches),
                found.lags[lag]);
    });
    found.variance += first.squares;
    found.mean_sample += first.sample_sum;
    found.pixels += first.squared_weights;
  }
  std::erase_if(found.lags, [](const Lag &lag) { return !(lag.trust > 0); });
  for (Lag &lag : found.lags) {
    for (double &value : lag.values) {
      value /= lag.trust;
    }
    lag.trust = std::min(lag.trust / found.pixels, 1.0);
  }
  if (found.pixels > 0) {
    found.variance /= found.pixels;
    found.mean_sample /= found.pixels;
  }
  return found;
}

}  // namespace gpuimg::vsnr
