#include "denoise/filter.hpp"

#include <iomanip>
#include <numbers>

#include "denoise/settings.hpp"

namespace gpuimg::vsnr {
namespace {

// Turns `vector` from one axis towards another.
void turn(std::array<double, 3> &vector, int from, int towards, double degrees) {
  const double cosine = std::cos(radians(degrees));
  const double sine = std::sin(radians(degrees));
  const double first = vector[from];
  vector[from] = first * cosine - vector[towards] * sine;
  vector[towards] = first * sine + vector[towards] * cosine;
}

double finite(double value, std::string_view name) {
  check_argument(std::isfinite(value), "a filter's ", name, " is ", value, "; it must be finite");
  return value;
}

// |FFT|^2 of a sampled Gaussian at `omega` radians a pixel, aliases included.
double gaussian_power(double sigma, double omega) {
  constexpr double kNarrowest = 0.2;  // which is one pixel already
  constexpr int kAliases = 4;
  double sum = 0;
  for (int alias = -kAliases; alias <= kAliases; ++alias) {
    sum += std::exp(-std::pow(std::max(sigma, kNarrowest) * (omega + 2 * std::numbers::pi * alias), 2) / 2);
  }
  return sum * sum;
}

std::string flag_of(const Filter &filter) {
  const auto flag = [](const char *name, double level, const auto &...numbers) {
    const auto digits = std::setprecision(std::numeric_limits<double>::digits10);
    return (join(digits, name, ' ', level) + ... + join(digits, ',', numbers));
  };
  if (filter.kind == FilterKind::dirac) {
    return flag("--dirac", filter.level);
  }
  if (filter.kind == FilterKind::gabor3) {
    return flag("--gabor3", filter.level, filter.sigma_x, filter.sigma_y, filter.sigma_z, filter.x_degrees,
                filter.y_degrees, filter.degrees);
  }
  if (filter.frequency != 0 || filter.phase_degrees != 0) {
    return flag("--gabor", filter.level, filter.sigma_x, filter.sigma_y, filter.degrees, filter.frequency,
                filter.phase_degrees);
  }
  return flag("--gabor", filter.level, filter.sigma_x, filter.sigma_y, filter.degrees);
}

}  // namespace

double radians(double degrees) {
  return std::fmod(degrees, 360) * std::numbers::pi / 180;
}

std::array<std::array<double, 3>, 3> Filter::own_axes() const {
  std::array<std::array<double, 3>, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (auto &axis : axes) {
    turn(axis, 0, 1, degrees);
    turn(axis, 2, 0, y_degrees);
    turn(axis, 1, 2, x_degrees);
  }
  return axes;
}

std::array<double, 3> Filter::spread() const {
  const auto axes = own_axes();
  std::array<double, 3> spread{};
  for (int a = 0; a < 3; ++a) {
    spread[a] = std::hypot(sigma_x * axes[0][a], sigma_y * axes[1][a], sigma_z * axes[2][a]);
  }
  return spread;
}

double Filter::steepness() const {
  if (kind == FilterKind::dirac) {
    return 2;
  }
  constexpr int kSteps = 32;
  const auto axes = own_axes();
  const std::array sigmas = {sigma_x, sigma_y, sigma_z};
  double steepest = std::numeric_limits<double>::min();
  for (int a = 0; a < (kind == FilterKind::gabor3 ? 3 : 2); ++a) {
    const double lean = std::max({std::abs(axes[a][0]), std::abs(axes[a][1]), std::abs(axes[a][2])});
    for (int step = 1; step <= kSteps; ++step) {
      const double omega = std::min(std::numbers::pi, 2 / sigmas[a]) * step / kSteps;
      steepest = std::max(steepest, 2 * std::sin(omega * lean / 2) * gaussian_power(sigmas[a], omega) /
                                        gaussian_power(sigmas[a], 0));
    }
  }
  return steepest;
}

Filter read_filter(const gpuimg_filter &given) {
  check_argument(given.kind >= GPUIMG_FILTER_GABOR && given.kind <= GPUIMG_FILTER_GABOR3,
                 "a filter's kind is ", given.kind, ", which is no GPUIMG_FILTER_ value");
  check_argument(std::isfinite(given.level) && given.level >= 0, "a filter's level is ", given.level,
                 "; it must be finite and not negative",
                 given.level < 0 ? ". If it is from a report, copy it whole, or upgrade the binding" : "");
  Filter filter{static_cast<FilterKind>(given.kind), given.level};
  if (filter.kind == FilterKind::dirac) {
    return filter;
  }
  filter.sigma_x = checked_positive(given.sigma_x, "a filter's sigma_x");
  filter.sigma_y = checked_positive(given.sigma_y, "a filter's sigma_y");
  filter.degrees = finite(given.degrees, "angle");
  if (filter.kind == FilterKind::gabor) {
    filter.frequency = finite(given.frequency, "frequency");
    filter.phase_degrees = finite(given.phase_degrees, "phase");
  } else {
    filter.sigma_z = checked_positive(given.sigma_z, "a filter's sigma_z");
    filter.x_degrees = finite(given.x_degrees, "angle");
    filter.y_degrees = finite(given.y_degrees, "angle");
  }
  return filter;
}

gpuimg_filter public_filter(const Filter &filter) {
  return {sizeof(gpuimg_filter), static_cast<int32_t>(filter.kind),
          filter.level,          filter.sigma_x,
          filter.sigma_y,        filter.degrees,
          filter.frequency,      filter.phase_degrees,
          filter.sigma_z,        filter.x_degrees,
          filter.y_degrees};
}

std::string filter_flags(const std::vector<Filter> &filters) {
  std::string flags;
  for (const Filter &filter : filters) {
    flags.append(flags.empty() ? "" : " ").append(flag_of(filter));
  }
  return flags;
}

}  // namespace gpuimg::vsnr
