// Measures of the differences between neighbouring lines, and of their sine transform.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace gpuimg::vsnr {

constexpr double kMedianSquare = 0.455;  // of a standard normal variable
constexpr double kLeastPeak = 30;        // times the power beside it

// What lines whose errors are independent, with a variance of 1, have at frequency k.
double white_power(int64_t k, int64_t size);

// The median of the power over that, at the higher two thirds of the frequencies.
double white_level(const std::vector<double> &power);

// Under a Hann window, or a wave that the borders cut would leak into all frequencies.
std::vector<double> tapered_power(const std::vector<double> &spectrum);

// The first and the end of each run of frequencies around those that stand far above their neighbours.
std::vector<std::array<int64_t, 2>> peaks_in(const std::vector<double> &power, double longest_period);

// The sum of the squares of the part that repeats after `period` lines.
double repeated_power(const std::vector<double> &steps, int64_t period);

}  // namespace gpuimg::vsnr
