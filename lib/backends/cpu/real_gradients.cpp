#include "backends/cpu/real_gradients.hpp"

#include <algorithm>
#include <utility>

namespace gpuimg::cpu {
namespace {

#define FUNCTION inline
#include "kernels/common/canny/lattice.h"
#undef FUNCTION

}  // namespace

void RealGradients::start(const CannyJob &job, const View &frame) {
  kernels_ = real_row_kernels();
  job_ = &job;
  width_ = frame.width;
  height_ = frame.height;
  is_bounded_ =
      job.blur ? job.blur->fixed.has_value() : frame.type != SampleType::f32 && frame.type != SampleType::f64;
  channel_count_ = frame.colour_channels();
  channels_.resize(std::max(channels_.size(), channel_count_));
  for (size_t i = 0; i < channel_count_; ++i) {
    channels_[i].start(job, frame.channel(static_cast<int64_t>(i)));
  }
  memory_.reset(std::ssize(components_) + std::ssize(magnitudes_) + 3 * std::ssize(spares_), width_,
                MAX_TAPS / 2);
  int64_t taken = 0;
  const auto take = [&] { return memory_.at(taken++); };
  std::generate(components_.begin(), components_.end(), take);
  std::generate(magnitudes_.begin(), magnitudes_.end(), take);
  std::generate(spares_.begin(), spares_.end(), [&] { return RealRow{take(), take(), take()}; });
}

RealRow RealGradients::row(int64_t y) {
  const RealRow result = {components_[y & 1], components_[2 + (y & 1)], magnitudes_[(y + 3) % 3]};
  result.magnitude[-1] = 0;
  if (y < 0 || y >= height_) {
    std::fill_n(result.magnitude, width_ + 1, 0.0F);
    return result;
  }
  std::array<const float *, MAX_TAPS> rows{};
  channels_[0].around(y, rows.data());
  if (job_->takes_gradients()) {
    channels_[1].around(y, &rows[1]);
    kernels_.take_gradients(job_->l2, rows[0], rows[1], width_, result);
  } else {
    kernels_.correlate(*job_, rows.data(), is_bounded_, width_, spares_[0], result);
    for (size_t i = 1; i < channel_count_; ++i) {
      channels_[i].around(y, rows.data());
      kernels_.correlate(*job_, rows.data(), is_bounded_, width_, spares_[0], spares_[1]);
      kernels_.keep_steeper(spares_[1], width_, result);
    }
  }
  result.magnitude[width_] = 0;
  return result;
}

void RealGradients::thin(const CannyJob &job, const View &frame, Band band, const BitPlanes &planes,
                         const View *soon_written) {
  start(job, frame);
  RealRow up = row(band.begin - 1);
  RealRow middle = row(band.begin);
  for (int64_t y = band.begin; y < band.end; ++y) {
    const RealRow down = row(y + 1);
    kernels_.thin(job, up.magnitude, middle, down.magnitude,
                  thinned_row(job, frame, y, planes, soon_written));
    up = std::exchange(middle, down);
  }
}

void RealGradients::sample(const Lattice &lattice, i32 row_of_lattice, float *samples) {
  const i32 y = lattice_row(lattice, row_of_lattice);
  const float *magnitudes = row(y).magnitude;
  for (i32 column = 0; column < lattice.columns; ++column) {
    const i32 x = lattice_column(lattice, column, row_of_lattice);
    const bool allowed = job_->mask == nullptr || *job_->mask->at<uint8_t>(x, y) != 0;
    samples[column] = allowed ? magnitudes[x] : -1;
  }
}

}  // namespace gpuimg::cpu
