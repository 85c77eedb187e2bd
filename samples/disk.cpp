#include "disk.hpp"

#include <cmath>
#include <random>

namespace samples {
namespace {

double clean_disk(int x, int y) {
  const auto coordinate = [](int pixel) { return 2.0 * pixel / (kDiskSide - 1) - 1; };
  return std::hypot(coordinate(x), coordinate(y)) <= 0.8 ? 1 : 0;
}

}  // namespace

std::vector<float> noisy_disk() {
  std::mt19937 random(1);
  std::normal_distribution<double> gaussian;
  std::vector<float> disk;
  std::vector<double> white(kDiskSide);
  for (int y = 0; y < kDiskSide; ++y) {
    for (double &sample : white) {
      sample = gaussian(random);
    }
    for (int x = 0; x < kDiskSide; ++x) {
      double streaks = 0;
      for (int i = 0; i < kStreakLength; ++i) {
        streaks += white[(x + i) % kDiskSide] / kStreakLength;
      }
      disk.push_back(static_cast<float>(clean_disk(x, y) + streaks));
    }
  }
  return disk;
}

std::vector<float> disk_kernel() {
  constexpr float kStrength = 4;
  return std::vector<float>(kStreakLength, kStrength / kStreakLength);
}

double disk_snr(const float *samples) {
  double signal = 0;
  double noise = 0;
  for (int y = 0; y < kDiskSide; ++y) {
    for (int x = 0; x < kDiskSide; ++x) {
      const double clean = clean_disk(x, y);
      signal += clean * clean;
      noise += std::pow(*samples++ - clean, 2);
    }
  }
  return 10 * std::log10(signal / noise);
}

}  // namespace samples
