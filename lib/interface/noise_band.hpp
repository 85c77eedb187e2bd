// Long filters reach only the lowest frequencies along their length. A solver that transforms its rows along
// that axis first need not store the others, nor transform them further.
#pragma once

#include "interface/jobs.hpp"

namespace gpuimg {

// Along `axis` (0 for x, 1 for y, 2 for z), the gain is negligible beyond the first `kept` frequencies.
struct NoiseBand {
  int axis = 0;
  int64_t kept = 0;
};

class NoiseEnvelope {
 public:
  explicit NoiseEnvelope(const NoiseSpectrum &spectrum)
      : sizes_{spectrum.x.grid, spectrum.y.grid, spectrum.z.grid} {
    for (int axis = 0; axis < 3; ++axis) {
      peaks_[axis].resize(sizes_[axis] / 2 + 1);
    }
    const double *power = spectrum.power.data();
    for (int64_t z = 0; z < sizes_[2]; ++z) {
      for (int64_t y = 0; y < sizes_[1]; ++y) {
        const double across_2 = spectrum.y_difference_2[y] + spectrum.z_difference_2[z];
        double row_peak = 0;
        for (int64_t x = 0; x < spectrum.columns(); ++x) {
          const double value = *power++ * (spectrum.x_difference_2[x] + across_2);
          peaks_[0][x] = std::max(peaks_[0][x], value);
          row_peak = std::max(row_peak, value);
        }
        raise(1, y, row_peak);
        raise(2, z, row_peak);
      }
    }
    if (!spectrum.is_volume()) {
      find_lines(spectrum);
    }
  }

  // Whether P varies only along `axis`, as for a kernel that is one line, so that two recursions across it
  // can apply the gain. Their rounding errors grow with beta P, to some 1e-6 at the limit.
  [[nodiscard]] bool allows_recursion(int axis, const DenoiseJob &job) const {
    constexpr double kLargestGain = 1e4;
    return is_line_[axis] && job.beta * job.weight * largest_power_ <= kLargestGain;
  }

  // The band along x, unless another is so much narrower that reading the image across its rows pays.
  [[nodiscard]] NoiseBand narrowest(const DenoiseJob &job) const {
    constexpr double kWorthTurning = 0.1;
    NoiseBand best = along(0, job);
    double least_share = share(best) - kWorthTurning;
    for (const NoiseBand &band : {along(1, job), along(2, job)}) {
      if (share(band) < least_share) {
        best = band;
        least_share = share(band);
      }
    }
    return best;
  }

  [[nodiscard]] NoiseBand along(int axis, const DenoiseJob &job) const {
    // G |d|^2 is the most that a step can take of a frequency. Below these, that is less than the rounding.
    const double negligible = job.precision == SampleType::f64 ? 1e-15 : 1e-7;
    constexpr int64_t kMultiple = 8;  // so that similar weights share their plans
    const std::vector<double> &peaks = peaks_[axis];
    int64_t kept = std::ssize(peaks);
    while (kept > 1 && job.beta * job.weight * peaks[kept - 1] < negligible) {
      --kept;
    }
    return {axis, std::min<int64_t>(round_up(kept, kMultiple), std::ssize(peaks))};
  }

 private:
  void find_lines(const NoiseSpectrum &spectrum) {
    constexpr double kRounding = 1e-12;
    const std::vector<double> &power = spectrum.power;
    const int64_t columns = spectrum.columns();
    largest_power_ = *std::max_element(power.begin(), power.end());
    const auto same = [&](double a, double b) { return std::abs(a - b) <= kRounding * largest_power_; };
    is_line_ = {true, true, false};
    for (auto row = power.begin(); row != power.end(); row += columns) {
      is_line_[0] = is_line_[0] && std::equal(row, row + columns, power.begin(), same);
      is_line_[1] = is_line_[1] && std::equal(row + 1, row + columns, row, same);
    }
  }

  void raise(int axis, int64_t frequency, double value) {
    double &peak = peaks_[axis][std::min(frequency, sizes_[axis] - frequency)];
    peak = std::max(peak, value);
  }

  [[nodiscard]] double share(const NoiseBand &band) const {
    return static_cast<double>(band.kept) / static_cast<double>(peaks_[band.axis].size());
  }

  std::array<int64_t, 3> sizes_;
  std::array<std::vector<double>, 3> peaks_;  // of P |d|^2, at each frequency of an axis and its negative
  std::array<bool, 3> is_line_{};
  double largest_power_ = 0;
};

// The view whose x, y and z are the given axes of `view`.
inline View with_axes(const View &view, const std::array<int, 3> &axes) {
  const std::array sizes = {view.width, view.height, view.depth};
  const std::array strides = {view.x_stride, view.y_stride, view.z_stride};
  View turned = view;
  turned.width = sizes[axes[0]];
  turned.height = sizes[axes[1]];
  turned.depth = sizes[axes[2]];
  turned.x_stride = strides[axes[0]];
  turned.y_stride = strides[axes[1]];
  turned.z_stride = strides[axes[2]];
  return turned;
}

}  // namespace gpuimg
