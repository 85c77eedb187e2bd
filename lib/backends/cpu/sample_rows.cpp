#include "backends/cpu/sample_rows.hpp"

#include <algorithm>
#include <optional>

namespace gpuimg::cpu {

void SampleRows::start(const CannyJob &job, const View &channel) {
  kernels_ = real_blur_kernels();
  job_ = &job;
  channel_ = channel;
  const int64_t width = channel.width;
  results_.reset(2 * job.taps.radius + 1, width, MAX_TAPS / 2);
  if (!job.blur) {
    return;
  }
  if (const std::optional<FixedBlur> &fixed = job.blur->fixed) {
    fixed_blur_.start(*fixed, channel);
    fixed_.reset(1, width, 0);
    return;
  }
  const int64_t radius = job.blur->radius;
  sources_.reset(std::min(2 * radius + 1, channel.height), width, 0);
  half_blurred_.reset(1, width, radius);
  taps_.resize(2 * radius);
  scales_.resize(width + kRowOverrun);
  std::copy_n(job.blur->table.data() + radius + 1, width, scales_.data());
}

void SampleRows::around(int64_t y, const float **rows) {
  const int radius = job_->taps.radius;
  const int64_t width = channel_.width;
  const auto inside = [&](int64_t at) { return std::clamp<int64_t>(at, 0, channel_.height - 1); };
  results_.advance(inside(y - radius), inside(y + radius), [&](int64_t at, float *row) {
    if (!job_->blur) {
      kernels_.read(channel_, at, row);
    } else if (job_->blur->fixed) {
      blur_fixed(at, row);
    } else {
      blur_reals(at, row);
    }
    std::fill_n(row - MAX_TAPS / 2, MAX_TAPS / 2, row[0]);
    std::fill_n(row + width, MAX_TAPS / 2, row[width - 1]);
  });
  for (int j = -radius; j <= radius; ++j) {
    rows[radius + j] = results_.at(inside(y + j));
  }
}

void SampleRows::blur_fixed(int64_t y, float *row) {
  fixed_blur_.blur_row(y, 8, fixed_.at(0));
  kernels_.read_256ths(fixed_.at(0), channel_.width, row);
}

void SampleRows::blur_reals(int64_t y, float *row) {
  const int radius = job_->blur->radius;
  const float *table = job_->blur->table.data();
  const int64_t width = channel_.width;
  sources_.advance(y - radius, std::min(y + radius, channel_.height - 1),
                   [&](int64_t at, float *to) { kernels_.read(channel_, at, to); });
  size_t count = 0;
  for (int k = 1; k <= radius; ++k) {
    for (const int64_t other : {y - k, y + k}) {
      if (other >= 0 && other < channel_.height) {
        taps_[count++] = {sources_.at(other), table[k]};
      }
    }
  }
  float *half = half_blurred_.at(0);
  kernels_.blur_down(sources_.at(y), {taps_.data(), count}, table[radius + 1 + channel_.width + y], width,
                     half);
  kernels_.blur_along(half, {table + 1, static_cast<size_t>(radius)}, scales_.data(), width, row);
}

}  // namespace gpuimg::cpu
