#include "denoise/noise_spectrum.hpp"

#include <numbers>

#include "core/recent_cache.hpp"
#include "denoise/automatic/direction.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr double kSigmasToVanish = 9;  // exp(-81 / 2) is below a double's rounding

struct SpectrumKey {
  NoiseModel noise;
  Grid grid;
  Spacing spacing;
  StreakShape streaks;

  bool operator==(const SpectrumKey &) const = default;
};

struct SpectrumCache : RecentCache<SpectrumKey, const NoiseSpectrum> {
  SpectrumCache() : RecentCache(4) {}
};

// |d|^2 = (2 sin(pi k / n) / h)^2 for the first `count` frequencies.
std::vector<double> difference_squares(const GridAxis &axis, double spacing, int64_t count) {
  std::vector<double> squares(count);
  for (int64_t k = 0; k < count; ++k) {
    const double turn = static_cast<double>(k) / static_cast<double>(axis.grid);
    squares[k] = std::pow(2 * std::sin(std::numbers::pi * turn) / spacing, 2);
  }
  return squares;
}

// Coordinates [first, first + count), from the filter's centre, that lie on the axis and within `reach`.
struct Span {
  int64_t first;
  int64_t count;
};

Span sampled_span(const Axis &axis, double reach) {
  // Pixel floor(n/2) + 1 is where pyvsnr and Fiji centre their filters; it matters for long ones.
  const int64_t centre = std::min(axis.period / 2 + 1, axis.period - 1);
  const auto whole = static_cast<int64_t>(std::min(reach, static_cast<double>(axis.period)));
  const int64_t first = std::max(-whole, -centre);
  return {first, std::min(whole, axis.period - 1 - centre) - first + 1};
}

Kernel sample_gabor(const Filter &filter, const Grid &grid, Workers &workers) {
  const auto axes = filter.own_axes();
  const auto spread = filter.spread();
  const Span x = sampled_span(grid.axes[0], kSigmasToVanish * spread[0]);
  const Span y = sampled_span(grid.axes[1], kSigmasToVanish * spread[1]);
  const Span z = sampled_span(grid.axes[2], kSigmasToVanish * spread[2]);
  const double phase = radians(filter.phase_degrees);
  Kernel kernel{{x.count, y.count, z.count}, std::vector<double>(x.count * y.count * z.count)};
  workers.for_each(y.count * z.count, [&](int64_t row) {
    const int64_t slice = row / y.count;
    const auto dy = static_cast<double>(y.first + row % y.count);
    const auto dz = static_cast<double>(z.first + slice);
    for (int64_t column = 0; column < x.count; ++column) {
      const auto dx = static_cast<double>(x.first + column);
      const auto along = [&](int a) { return dx * axes[a][0] + dy * axes[a][1] + dz * axes[a][2]; };
      const double u = along(0) / filter.sigma_x;
      const double v = along(1) / filter.sigma_y;
      const double w = filter.kind == FilterKind::gabor3 ? along(2) / filter.sigma_z : 0;
      const double distance_2 = u * u + v * v + w * w;
      if (distance_2 <= kSigmasToVanish * kSigmasToVanish) {
        const double wave = filter.frequency != 0 || phase != 0 ? std::cos(u * filter.frequency + phase) : 1;
        kernel.samples[row * x.count + column] = std::exp(-distance_2 / 2) * wave;
      }
    }
  });
  return kernel;
}

std::vector<double> kernel_power(Context &context, const Kernel &kernel, const Grid &grid) {
  const auto &[x, y, z] = grid.axes;
  check_argument(kernel.size[0] <= x.period && kernel.size[1] <= y.period, "psi covers ", kernel.size[0],
                 " x ", kernel.size[1], " pixels, more than the ", x.period, " x ", y.period,
                 " that are solved");
  if (grid.is_volume()) {
    check_argument(kernel.size[2] <= z.period, "psi covers ", kernel.size[2], " slices, more than the ",
                   z.period, " that are solved");
    return context.cpu().power_spectrum(kernel.view(), x.layout.grid, y.layout.grid, z.layout.grid);
  }
  const auto power_of = [&, columns = x.layout.grid, rows = y.layout.grid](int64_t slice) {
    return context.cpu().power_spectrum(kernel.view().slice(slice), columns, rows, 1);
  };
  std::vector<double> power = power_of(0);
  for (int64_t slice = 1; slice < kernel.size[2]; ++slice) {
    const std::vector<double> more = power_of(slice);
    std::transform(power.begin(), power.end(), more.begin(), power.begin(), std::plus<>());
  }
  return power;
}

// Adds level * P_i / max(P_i |d_a|), the rule of Fehrenbach and Weiss (2014).
void add_filter(NoiseSpectrum &spectrum, const std::vector<double> &power, double level, const Grid &grid,
                Workers &workers) {
  const int64_t columns = spectrum.columns();
  const int64_t rows = spectrum.y.grid * spectrum.z.grid;
  std::vector<double> row_peaks_2(rows);
  workers.for_each(rows, [&](int64_t row) {
    const int64_t y = row % spectrum.y.grid;
    const double across_2 =
        std::max(spectrum.y_difference_2[y], spectrum.z_difference_2[row / spectrum.y.grid]);
    double peak_2 = 0;
    for (int64_t column = 0; y < grid.axes[1].period && column <= grid.axes[0].period / 2; ++column) {
      const double value = power[row * columns + column];
      peak_2 = std::max(peak_2, value * value * std::max(spectrum.x_difference_2[column], across_2));
    }
    row_peaks_2[row] = peak_2;
  });
  const double peak = std::sqrt(*std::max_element(row_peaks_2.begin(), row_peaks_2.end()));
  if (!(peak > 0)) {
    return;  // a pattern without any gradient removes nothing
  }
  const double factor = level / peak;
  workers.for_each(rows, [&](int64_t row) {
    for (int64_t i = row * columns; i < (row + 1) * columns; ++i) {
      spectrum.power[i] += factor * power[i];
    }
  });
}

std::unique_ptr<NoiseSpectrum> without_power(const Grid &grid, const Spacing &spacing) {
  auto spectrum = std::make_unique<NoiseSpectrum>(
      NoiseSpectrum{new_table_id(), grid.axes[0].layout, grid.axes[1].layout, grid.axes[2].layout, spacing});
  spectrum->x_difference_2 = difference_squares(spectrum->x, spacing[0], spectrum->columns());
  spectrum->y_difference_2 = difference_squares(spectrum->y, spacing[1], spectrum->y.grid);
  spectrum->z_difference_2 = difference_squares(spectrum->z, spacing[2], spectrum->z.grid);
  return spectrum;
}

// The transform of a Gaussian is a Gaussian, whose ridge lies across the streaks.
std::unique_ptr<NoiseSpectrum> design_streaks(const StreakShape &shape, const Grid &grid) {
  // Fitted on photos with added streaks.
  constexpr double kPlainShare = 0.085;
  constexpr double kFineShare = 0.12;
  constexpr double kLowest = 0.024;  // radians for each sigma across
  constexpr double kTurn = 2 * std::numbers::pi;
  auto spectrum = without_power(grid, {1, 1, 1});
  const Direction direction = Direction::of_degrees(shape.degrees);
  const double secant = std::hypot(1, direction.slope);
  const double wide = shape.width * secant;
  // Broader shading across the streaks is the scene's, such as a slope or the bulk of a sinogram.
  const double lowest = kLowest / std::max(wide, 1.0);
  const double fine = 0.9 * std::max(wide, 0.5);
  const auto period = static_cast<double>(direction.turned ? spectrum->y.grid : spectrum->x.grid);
  const auto length = static_cast<double>(direction.turned ? spectrum->x.grid : spectrum->y.grid);
  const double step = kTurn / length;
  // A narrower ridge would fall between the frequencies, or leave a streak no room to change along its
  // length.
  const double narrowest = direction.slope != 0 ? 1.2 : 2;
  const double tall = std::max(shape.length / secant, 2.0);
  NoiseRidge ridge{direction.turned, std::min(tall * step, narrowest)};
  for (int64_t line = 0; line < (direction.turned ? spectrum->y.grid : spectrum->columns()); ++line) {
    for (int alias = -NoiseRidge::kAliases / 2; alias < NoiseRidge::kAliases / 2; ++alias) {
      const double u = kTurn * (static_cast<double>(line) / period + alias);
      const double height = (kPlainShare * std::exp(-std::pow(wide * u, 2)) +
                             kFineShare * std::pow(fine * u, 2) * std::exp(-std::pow(fine * u, 2))) *
                            std::pow(std::clamp(std::abs(u) / lowest - 1, 0.0, 1.0), 2);
      const double centre = -direction.slope * u / step;
      ridge.crests.push_back({height > 1e-12 ? height : 0, centre - length * std::floor(centre / length)});
    }
  }
  spectrum->ridge = std::move(ridge);
  return spectrum;
}

std::unique_ptr<NoiseSpectrum> design(Context &context, const NoiseModel &noise, const Grid &grid,
                                      const Spacing &spacing) {
  auto spectrum = without_power(grid, spacing);
  if (noise.kernel) {
    spectrum->power = kernel_power(context, *noise.kernel, grid);
    return spectrum;
  }
  spectrum->power.resize(spectrum->columns() * spectrum->y.grid * spectrum->z.grid);
  for (const Filter &filter : noise.filters) {
    const std::vector<double> power =
        filter.kind == FilterKind::dirac
            ? std::vector<double>(spectrum->power.size(), 1.0)
            : kernel_power(context, sample_gabor(filter, grid, context.workers()), grid);
    add_filter(*spectrum, power, filter.level, grid, context.workers());
  }
  return spectrum;
}

}  // namespace

std::shared_ptr<const NoiseSpectrum> noise_spectrum(Context &context, const NoiseModel &noise,
                                                    const Grid &grid, const Spacing &spacing) {
  return context.state<SpectrumCache>().get({noise, grid, spacing},
                                            [&] { return design(context, noise, grid, spacing); });
}

std::shared_ptr<const NoiseSpectrum> streak_spectrum(Context &context, const StreakShape &shape,
                                                     const Grid &grid) {
  return context.state<SpectrumCache>().get({{}, grid, {}, shape},
                                            [&] { return design_streaks(shape, grid); });
}

void forget_noise_spectra(Context &context) {
  context.state<SpectrumCache>().clear();
}

}  // namespace gpuimg::vsnr
