#include "denoise/noise_spectrum.hpp"

#include <numbers>

#include "core/recent_cache.hpp"

namespace gpuimg {
namespace {

struct SpectrumKey {
  NoiseModel noise;
  Axis x;
  Axis y;

  bool operator==(const SpectrumKey &) const = default;
};

struct SpectrumCache : RecentCache<SpectrumKey, const NoiseSpectrum> {
  SpectrumCache() : RecentCache(4) {}
};

// |d|^2 = (2 sin(pi k / n))^2 for the first `count` frequencies.
std::vector<double> difference_squares(const Axis &axis, int64_t count) {
  std::vector<double> squares(count);
  for (int64_t k = 0; k < count; ++k) {
    const double turn = static_cast<double>(k) / static_cast<double>(axis.layout.grid);
    squares[k] = std::pow(2 * std::sin(std::numbers::pi * turn), 2);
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

Kernel sample_gaussian(const Filter &filter, const Axis &x, const Axis &y, Workers &workers) {
  constexpr double kSigmasToVanish = 9;  // exp(-81 / 2) is below a double's rounding
  const double radians = std::fmod(filter.degrees, 360) * std::numbers::pi / 180;
  const double cosine = std::cos(radians);
  const double sine = std::sin(radians);
  const Span columns =
      sampled_span(x, kSigmasToVanish * std::hypot(filter.sigma_x * cosine, filter.sigma_y * sine));
  const Span rows =
      sampled_span(y, kSigmasToVanish * std::hypot(filter.sigma_x * sine, filter.sigma_y * cosine));
  Kernel kernel{columns.count, rows.count, std::vector<double>(columns.count * rows.count)};
  workers.for_each(rows.count, [&](int64_t row) {
    const auto dy = static_cast<double>(rows.first + row);
    for (int64_t column = 0; column < columns.count; ++column) {
      const auto dx = static_cast<double>(columns.first + column);
      const double along = (dx * cosine + dy * sine) / filter.sigma_x;
      const double across = (dy * cosine - dx * sine) / filter.sigma_y;
      const double distance_2 = along * along + across * across;
      if (distance_2 <= kSigmasToVanish * kSigmasToVanish) {
        kernel.samples[row * columns.count + column] = std::exp(-distance_2 / 2);
      }
    }
  });
  return kernel;
}

std::vector<double> kernel_power(Context &context, const Kernel &kernel, const Axis &x, const Axis &y) {
  check_argument(kernel.width <= x.period && kernel.height <= y.period, "psi covers ", kernel.width, " x ",
                 kernel.height, " pixels, more than the ", x.period, " x ", y.period, " that are solved");
  const View patch =
      View::packed(const_cast<double *>(kernel.samples.data()), SampleType::f64, kernel.width, kernel.height);
  return context.cpu().power_spectrum(patch, x.layout.grid, y.layout.grid, 1);
}

// Adds level * P_i / max(P_i |d_a|), the rule of Fehrenbach and Weiss (2014).
void add_filter(NoiseSpectrum &spectrum, const std::vector<double> &power, double level, const Axis &x,
                const Axis &y, Workers &workers) {
  const int64_t columns = spectrum.columns();
  std::vector<double> row_peaks_2(y.period);
  workers.for_each(y.period, [&](int64_t row) {
    double peak_2 = 0;
    for (int64_t column = 0; column <= x.period / 2; ++column) {
      const double value = power[row * columns + column];
      const double steepest_2 = std::max(spectrum.x_difference_2[column], spectrum.y_difference_2[row]);
      peak_2 = std::max(peak_2, value * value * steepest_2);
    }
    row_peaks_2[row] = peak_2;
  });
  const double peak = std::sqrt(*std::max_element(row_peaks_2.begin(), row_peaks_2.end()));
  if (peak == 0) {
    return;  // a pattern without any gradient removes nothing
  }
  const double factor = level / peak;
  workers.for_each(spectrum.y.grid, [&](int64_t row) {
    for (int64_t i = row * columns; i < (row + 1) * columns; ++i) {
      spectrum.power[i] += factor * power[i];
    }
  });
}

std::unique_ptr<NoiseSpectrum> design(Context &context, const NoiseModel &noise, const Axis &x,
                                      const Axis &y) {
  auto spectrum = std::make_unique<NoiseSpectrum>(NoiseSpectrum{new_table_id(), x.layout, y.layout});
  spectrum->x_difference_2 = difference_squares(x, spectrum->columns());
  spectrum->y_difference_2 = difference_squares(y, y.layout.grid);
  if (noise.kernel) {
    spectrum->power = kernel_power(context, *noise.kernel, x, y);
    return spectrum;
  }
  spectrum->power.resize(spectrum->columns() * y.layout.grid);
  for (const Filter &filter : noise.filters) {
    const std::vector<double> power =
        filter.dirac ? std::vector<double>(spectrum->power.size(), 1.0)
                     : kernel_power(context, sample_gaussian(filter, x, y, context.workers()), x, y);
    add_filter(*spectrum, power, filter.level, x, y, context.workers());
  }
  return spectrum;
}

}  // namespace

std::shared_ptr<const NoiseSpectrum> noise_spectrum(Context &context, const NoiseModel &noise, const Axis &x,
                                                    const Axis &y) {
  return context.state<SpectrumCache>().get({noise, x, y}, [&] { return design(context, noise, x, y); });
}

}  // namespace gpuimg
