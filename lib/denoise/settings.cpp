#include "denoise/settings.hpp"

#include <iomanip>

namespace gpuimg {
namespace {

void check_positive(double value, std::string_view name) {
  check_argument(std::isfinite(value) && value > 0, name, " is ", value, "; it must be positive and finite");
}

void check_filter(const Filter &filter) {
  check_argument(std::isfinite(filter.level) && filter.level >= 0, "a filter's level is ", filter.level,
                 "; it must be finite and not negative");
  if (!filter.dirac) {
    check_positive(filter.sigma_x, "a filter's sigma_x");
    check_positive(filter.sigma_y, "a filter's sigma_y");
    check_argument(std::isfinite(filter.degrees), "a filter's angle is ", filter.degrees,
                   "; it must be finite");
  }
}

}  // namespace

std::vector<Filter> default_filters() {
  return {{.level = 5, .sigma_x = 0.5, .sigma_y = 100}, {.level = 5, .sigma_x = 100, .sigma_y = 0.5}};
}

Kernel read_kernel(const View &psi) {
  check_argument(psi.channels == 1 && psi.depth == 1, "psi must have one channel and one slice, not ",
                 psi.channels, " and ", psi.depth);
  int64_t left = psi.width;
  int64_t top = psi.height;
  int64_t right = 0;
  int64_t bottom = 0;
  std::vector<double> row(psi.width);
  for (int64_t y = 0; y < psi.height; ++y) {
    read_row(psi, y, row.data());
    for (int64_t x = 0; x < psi.width; ++x) {
      const double sample = row[x];
      check_argument(std::isfinite(sample), "psi is ", sample, " at column ", x, ", row ", y,
                     "; it must be finite");
      if (sample != 0) {
        left = std::min(left, x);
        top = std::min(top, y);
        right = std::max(right, x + 1);
        bottom = y + 1;
      }
    }
  }
  if (right == 0) {
    return {1, 1, {0.0}};
  }
  Kernel kernel{right - left, bottom - top, {}};
  for (int64_t y = top; y < bottom; ++y) {
    read_row(psi, y, row.data());
    kernel.samples.insert(kernel.samples.end(), row.data() + left, row.data() + right);
  }
  return kernel;
}

void check_settings(const DenoiseSettings &settings) {
  std::for_each(settings.noise.filters.begin(), settings.noise.filters.end(), check_filter);
  check_argument(settings.iterations >= 1, "iterations is ", settings.iterations, "; it must be at least 1");
  check_positive(settings.beta, "beta");
  check_argument(settings.relaxation > 0 && settings.relaxation < 2, "the relaxation is ",
                 settings.relaxation, "; the solver converges only between 0 and 2");
  if (const auto &range = settings.range) {
    check_argument(std::isfinite(range->max - range->min) && range->min <= range->max, "the range is ",
                   range->min, " to ", range->max, "; it must be finite, with the minimum first");
  }
  if (settings.rms) {
    check_positive(*settings.rms, "rms");
  }
}

std::string filter_flags(const std::vector<Filter> &filters) {
  const auto digits = std::setprecision(std::numeric_limits<double>::digits10);
  std::string flags;
  for (const Filter &filter : filters) {
    flags += flags.empty() ? "" : " ";
    flags += filter.dirac ? join(digits, "--dirac ", filter.level)
                          : join(digits, "--gabor ", filter.level, ',', filter.sigma_x, ',', filter.sigma_y,
                                 ',', filter.degrees);
  }
  return flags;
}

}  // namespace gpuimg
