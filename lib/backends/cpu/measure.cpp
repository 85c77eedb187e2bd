#include "backends/cpu/measure.hpp"

#include <vector>

namespace gpuimg::cpu {
namespace {

constexpr int64_t kSamplesPerTask = 1 << 16;

// Sums are taken about the row's first finite sample, so that a large offset does not cancel.
template <class T>
Moments measure_row(const T *row, int64_t step, int64_t width) {
  int64_t x = 0;
  while (x < width && !std::isfinite(row[x * step])) {
    ++x;
  }
  if (x == width) {
    return {};
  }
  const T origin = row[x * step];
  T min = origin;
  T max = origin;
  int64_t finite = 0;
  double sum = 0;
  double squares = 0;
  for (; x < width; ++x) {
    const T sample = row[x * step];
    if (std::isfinite(sample)) {
      const double deviation = static_cast<double>(sample) - static_cast<double>(origin);
      sum += deviation;
      squares += deviation * deviation;
      min = std::min(min, sample);
      max = std::max(max, sample);
      ++finite;
    }
  }
  const auto count = static_cast<double>(finite);
  return {count, static_cast<double>(origin) + sum / count, std::max(squares - sum * sum / count, 0.0),
          static_cast<double>(min), static_cast<double>(max)};
}

}  // namespace

Moments measure(const View &in, const SampleCurve &curve, Workers &workers) {
  const int64_t rows = in.height * in.depth;
  const int64_t rows_per_task = divide_up(kSamplesPerTask, in.width * in.channels);
  std::vector<Moments> parts(divide_up(rows, rows_per_task));
  visit_sample_type(in.type, [&](auto zero) {
    using T = decltype(zero);
    const int64_t step = in.x_stride / static_cast<int64_t>(sizeof(T));
    workers.for_each(std::ssize(parts), [&](int64_t part) {
      std::vector<double> curved(curve.log ? in.width : 0);
      for (int64_t row = part * rows_per_task; row < std::min((part + 1) * rows_per_task, rows); ++row) {
        for (int64_t channel = 0; channel < in.colour_channels(); ++channel) {
          const T *samples = in.at<T>(0, row % in.height, row / in.height, channel);
          for (int64_t x = 0; x < std::ssize(curved); ++x) {
            curved[x] = curve(samples[x * step]);
          }
          parts[part].merge(curve.log ? measure_row(curved.data(), 1, in.width)
                                      : measure_row(samples, step, in.width));
        }
      }
    });
  });
  Moments all;
  for (const Moments &part : parts) {
    all.merge(part);
  }
  return all;
}

}  // namespace gpuimg::cpu
