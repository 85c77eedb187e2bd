#include "denoise/automatic/step_spectrum.hpp"

#include <numbers>

#include "core/quantile.hpp"
#include "denoise/automatic/patch.hpp"

namespace gpuimg::vsnr {

double white_power(int64_t k, int64_t size) {
  return 2 - 2 * std::cos(std::numbers::pi * static_cast<double>(k + 1) / static_cast<double>(size + 1));
}

double white_level(const std::vector<double> &power) {
  const int64_t size = std::ssize(power);
  return median(numbers_of(size - size / 3,
                           [&](int64_t i) { return power[size - 1 - i] / white_power(size - 1 - i, size); }));
}

std::vector<double> tapered_power(const std::vector<double> &spectrum) {
  const auto at = [&](int64_t k) { return k >= 0 && k < std::ssize(spectrum) ? spectrum[k] : 0; };
  return numbers_of(std::ssize(spectrum),
                    [&](int64_t k) { return std::pow(2 * at(k) - at(k - 2) - at(k + 2), 2) / 6; });
}

std::vector<std::array<int64_t, 2>> peaks_in(const std::vector<double> &power, double longest_period) {
  constexpr int64_t kRadius = 3;
  const int64_t size = std::ssize(power);
  std::vector<std::array<int64_t, 2>> peaks;
  for (auto k = static_cast<int64_t>(std::min(2 / longest_period, 1.0) * static_cast<double>(size)); k < size;
       ++k) {
    const std::span near(&power[std::max<int64_t>(k - 16, 0)], power.data() + std::min(k + 17, size));
    if (2 * std::ranges::count_if(near, [&](double other) { return kLeastPeak * other < power[k]; }) >
        std::ssize(near)) {
      if (peaks.empty() || k - kRadius >= peaks.back()[1]) {
        peaks.push_back({std::max<int64_t>(k - kRadius, 0), 0});
      }
      peaks.back()[1] = std::min(k + kRadius + 1, size);
    }
  }
  return peaks;
}

double repeated_power(const std::vector<double> &steps, int64_t period) {
  std::vector<double> sums(period);
  int64_t turns = 0;
  for (; (turns + 1) * period <= std::ssize(steps); ++turns) {
    std::transform(sums.begin(), sums.end(), &steps[turns * period], sums.begin(), std::plus<>());
  }
  return std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0) /
         static_cast<double>(std::max<int64_t>(turns, 1));
}

}  // namespace gpuimg::vsnr
