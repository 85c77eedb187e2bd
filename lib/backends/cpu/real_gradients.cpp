#include "backends/cpu/real_gradients.hpp"

#include <utility>

namespace gpuimg::cpu {
namespace {

constexpr int64_t kMargin = 16;
constexpr int64_t kFixedRows = 3 * 3 + 6;

void convert_row(const View &plane, int64_t y, float *out) {
  visit_sample_type(plane.type, [&](auto zero) {
    const auto *row = plane.at<decltype(zero)>(0, y);
    const int64_t step = plane.x_stride / static_cast<int64_t>(sizeof zero);
    for (int64_t x = 0, width = plane.width; x < width; ++x) {
      out[x] = static_cast<float>(row[x * step]);
    }
  });
}

void replicate_border(float *row, int64_t width) {
  std::fill_n(row - MAX_TAPS / 2, MAX_TAPS / 2, row[0]);
  std::fill_n(row + width, MAX_TAPS / 2, row[width - 1]);
}

}  // namespace

RealGradients::RealGradients(const CannyJob &job, const View &frame, Buffer &scratch)
    : job_(job),
      frame_(frame),
      kernels_(real_row_kernels()),
      pitch_(round_up(frame.width, BitPlanes::kWordBits) + 3 * kMargin) {
  const int64_t taps = 2 * job.taps.radius + 1;
  converted_.size = std::min<int64_t>(job.blur ? 2 * job.blur->radius + 1 : taps, frame.height);
  blurred_.size = job.blur ? taps : 0;
  const int64_t ring_rows = (converted_.size + blurred_.size) * frame.colour_channels();
  const int64_t floats = (ring_rows + kFixedRows) * pitch_;
  auto *next = scratch.reserve<float>(floats + 2 * ring_rows);
  converted_.held = reinterpret_cast<int64_t *>(next + floats);
  blurred_.held = converted_.held + converted_.size * frame.colour_channels();
  std::fill_n(converted_.held, ring_rows, -1);

  const auto take = [&](int64_t rows) { return std::exchange(next, next + rows * pitch_) + kMargin; };
  for (RealRow &result : results_) {
    result = {take(1), take(1), take(1)};
  }
  smoothed_ = take(1);
  derived_ = take(1);
  gx_ = take(1);
  gy_ = take(1);
  sum_ = take(1);
  classes_ = reinterpret_cast<int8_t *>(take(1));
  converted_.rows = take(converted_.size * frame.colour_channels());
  blurred_.rows = take(blurred_.size * frame.colour_channels());
}

float *RealGradients::cleared(float *row) const {
  std::fill_n(row - 1, frame_.width + 2, 0.0F);
  return row;
}

template <class Fill>
const float *RealGradients::through(const Ring &ring, int64_t y, int64_t channel, const Fill &fill) {
  const int64_t slot = channel * ring.size + y % ring.size;
  float *row = ring.rows + slot * pitch_;
  if (std::exchange(ring.held[slot], y) != y) {
    fill(row);
  }
  return row;
}

const float *RealGradients::converted(int64_t y, int64_t channel) {
  return through(converted_, y, channel, [&](float *row) { convert_row(frame_.channel(channel), y, row); });
}

// Down the columns, then along the row, each as own + (sum of weight * (neighbour - own)) / (sum of weights).
const float *RealGradients::blurred(int64_t y, int64_t channel) {
  if (!job_.blur) {
    return converted(y, channel);
  }
  return through(blurred_, y, channel, [&](float *row) {
    const int64_t width = frame_.width;
    const int radius = job_.blur->radius;
    const float *weights = job_.blur->table.data();
    const float *column_scales = weights + radius + 1;
    const float *own = converted(y, channel);
    cleared(sum_);
    for (int k = 1; k <= radius; ++k) {
      for (const int64_t other : {y - k, y + k}) {
        if (other >= 0 && other < frame_.height) {
          kernels_.add_difference(weights[k], converted(other, channel), own, width, sum_);
        }
      }
    }
    std::copy_n(own, width, row);
    kernels_.add_scaled(column_scales[width + y], sum_, width, row);

    cleared(sum_);
    for (int k = 1; k <= radius && k < width; ++k) {
      kernels_.add_difference(weights[k], row, row + k, width - k, sum_ + k);
      kernels_.add_difference(weights[k], row + k, row, width - k, sum_);
    }
    for (int64_t x = 0; x < width; ++x) {
      row[x] += column_scales[x] * sum_[x];
    }
  });
}

// Into gx_ and gy_. The derivative's taps are taken in pairs, from the outside in.
void RealGradients::correlate(int64_t y, int64_t channel) {
  const Taps &taps = job_.taps;
  const int last = 2 * taps.radius;
  const int64_t width = frame_.width;
  std::array<const float *, MAX_TAPS> rows{};
  cleared(smoothed_);
  for (int j = 0; j <= last; ++j) {
    rows[j] = blurred(std::clamp<int64_t>(y + j - taps.radius, 0, frame_.height - 1), channel);
    kernels_.add_scaled(static_cast<float>(taps.smoothing[j]), rows[j], width, smoothed_);
  }
  replicate_border(smoothed_, width);
  cleared(derived_);
  cleared(gx_);
  for (int j = 0; j < taps.radius; ++j) {
    const auto weight = static_cast<float>(taps.derivative[last - j]);
    kernels_.add_difference(weight, rows[last - j], rows[j], width, derived_);
    kernels_.add_difference(weight, smoothed_ + taps.radius - j, smoothed_ - taps.radius + j, width, gx_);
  }
  replicate_border(derived_, width);
  cleared(gy_);
  for (int i = 0; i <= last; ++i) {
    kernels_.add_scaled(static_cast<float>(taps.smoothing[i]), derived_ + i - taps.radius, width, gy_);
  }
}

RealRow RealGradients::row(int64_t y) {
  const RealRow &slot = results_[(y + 3) % 3];
  const RealRow result = {cleared(slot.gx), cleared(slot.gy), cleared(slot.magnitude)};
  const auto offer = [&](const float *gx, const float *gy) {
    kernels_.keep_steeper(job_.l2, gx, gy, frame_.width, result.gx, result.gy, result.magnitude);
  };
  if (y < 0 || y >= frame_.height) {
    return result;
  }
  if (job_.takes_gradients()) {
    offer(converted(y, 0), converted(y, 1));
    return result;
  }
  for (int64_t channel = 0; channel < frame_.colour_channels(); ++channel) {
    correlate(y, channel);
    offer(gx_, gy_);
  }
  return result;
}

void RealGradients::thin(Band band, const BitPlanes &planes) {
  RealRow up = row(band.begin - 1);
  RealRow middle = row(band.begin);
  for (int64_t y = band.begin; y < band.end; ++y) {
    const RealRow down = row(y + 1);
    kernels_.classify(job_, up.magnitude, middle, down.magnitude, frame_.width, classes_);
    store_classes(classes_, job_.mask, frame_.width, y, planes);
    up = std::exchange(middle, down);
  }
}

void RealGradients::sample(const Lattice &lattice, i32 lattice_row, float *samples) {
  kernels_.sample(lattice, lattice_row, row(kernels_.lattice_row(lattice, lattice_row)).magnitude, job_.mask,
                  samples);
}

}  // namespace gpuimg::cpu
