// Long filters reach only the lowest frequencies along their length. A solver that transforms its rows along
// that axis first need not store the others, nor transform them further.
#pragma once

#include "interface/jobs.hpp"

namespace gpuimg {

// P at a frequency of the half spectrum.
inline double power_at(const NoiseSpectrum &spectrum, int64_t x, int64_t y, int64_t z) {
  if (!spectrum.ridge) {
    return spectrum.power[(z * spectrum.y.grid + y) * spectrum.columns() + x];
  }
  const NoiseRidge &ridge = *spectrum.ridge;
  const auto length = static_cast<double>(ridge.turned ? spectrum.x.grid : spectrum.y.grid);
  double power = 0;
  for (int alias = 0; alias < NoiseRidge::kAliases; ++alias) {
    const NoiseRidge::Crest &crest = ridge.crests[(ridge.turned ? y : x) * NoiseRidge::kAliases + alias];
    const double apart = std::abs(static_cast<double>(ridge.turned ? x : y) - crest.centre);
    const double distance = ridge.sharpness * std::min(apart, length - apart);
    if (crest.height > 0 && distance <= NoiseRidge::kReach) {
      power += crest.height * std::exp(-distance * distance);
    }
  }
  return power;
}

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
    if (spectrum.ridge) {
      bound_ridge(spectrum);
      return;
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
  // The peaks come out a few times too high, which widens the band by a few per cent.
  void bound_ridge(const NoiseSpectrum &spectrum) {
    constexpr double kLargestDifference2 = 4;
    const NoiseRidge &ridge = *spectrum.ridge;
    const int along = ridge.turned ? 0 : 1;
    const std::vector<double> &across_2 = ridge.turned ? spectrum.y_difference_2 : spectrum.x_difference_2;
    for (int64_t i = 0; i < std::ssize(ridge.crests); ++i) {
      const int64_t line = i / NoiseRidge::kAliases;
      const double value = ridge.crests[i].height * (across_2[line] + kLargestDifference2);
      raise(1 - along, line, value);
      raise(along, std::lround(ridge.crests[i].centre), value);
    }
    // Only the highest frequency that matters is asked for, so crests need only be spread upwards.
    std::vector<double> &peaks = peaks_[along];
    const std::vector<double> centred = peaks;
    for (int64_t apart = 1; apart < std::ssize(peaks); ++apart) {
      const double distance = ridge.sharpness * (static_cast<double>(apart) - 0.5);
      if (distance > NoiseRidge::kReach) {
        break;
      }
      const double fading = std::exp(-distance * distance);
      for (int64_t k = apart; k < std::ssize(peaks); ++k) {
        peaks[k] = std::max(peaks[k], fading * centred[k - apart]);
      }
    }
  }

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
