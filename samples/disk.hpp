// The classic example of stripe removal: a disk of radius 0.8 on [-1, 1]^2, under short horizontal streaks.
#pragma once

#include <vector>

namespace samples {

constexpr int kDiskSide = 2048;
constexpr int kStreakLength = 20;

std::vector<float> noisy_disk();

// One row of kStreakLength samples.
std::vector<float> disk_kernel();

// The signal-to-noise ratio of kDiskSide^2 samples against the clean disk, in decibels.
double disk_snr(const float *samples);

}  // namespace samples
