#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>

#include "reference/reference.hpp"

namespace reference {
namespace {

using testing::Place;
using testing::TestImage;
using Complex = std::complex<double>;
using Field = std::vector<double>;
using std::numbers::pi;

// out[k] = sum over j of in[j * stride] * roots[j * k * stride], split on the smallest factor of n.
void dft(const Complex *in, int64_t n, int64_t stride, const std::vector<Complex> &roots, Complex *out) {
  if (n == 1) {
    *out = *in;
    return;
  }
  int64_t factor = 2;
  while (n % factor != 0) {
    ++factor;
  }
  const int64_t rest = n / factor;
  std::vector<Complex> parts(n);
  for (int64_t j = 0; j < factor; ++j) {
    dft(in + j * stride, rest, stride * factor, roots, &parts[j * rest]);
  }
  for (int64_t k = 0; k < n; ++k) {
    out[k] = 0;
    for (int64_t j = 0; j < factor; ++j) {
      out[k] += parts[j * rest + k % rest] * roots[j * k % n * stride];
    }
  }
}

// Transforms each row of length n, and transposes.
std::vector<Complex> transform_rows(const std::vector<Complex> &values, int64_t n, double sign) {
  std::vector<Complex> roots(n);
  for (int64_t k = 0; k < n; ++k) {
    roots[k] = std::polar(1.0, sign * 2 * pi * static_cast<double>(k) / static_cast<double>(n));
  }
  const auto rows = static_cast<int64_t>(values.size()) / n;
  std::vector<Complex> row(n);
  std::vector<Complex> result(values.size());
  for (int64_t y = 0; y < rows; ++y) {
    dft(&values[y * n], n, 1, roots, row.data());
    for (int64_t k = 0; k < n; ++k) {
      result[k * rows + y] = row[k];
    }
  }
  return result;
}

struct Axis {
  Axis(int64_t image_pixels, bool reflect)
      : pixels(image_pixels), n(reflect ? image_pixels + 64 : image_pixels) {
    const auto smooth = [](int64_t size) {
      for (int64_t factor = 2; factor <= 7; ++factor) {
        while (size % factor == 0) {
          size /= factor;
        }
      }
      return size == 1;
    };
    while (reflect && (n % 16 != 0 || !smooth(n))) {
      ++n;
    }
    before = (n - pixels) / 2;
  }

  [[nodiscard]] bool holds(int64_t i) const { return i >= before && i < before + pixels; }
  [[nodiscard]] int64_t mirrored(int64_t i) const {
    const int64_t folded = ((i - before) % (2 * pixels) + 2 * pixels) % (2 * pixels);
    return folded < pixels ? folded : 2 * pixels - 1 - folded;
  }
  [[nodiscard]] double modulus(int64_t k) const {
    return 2 * std::abs(std::sin(pi * static_cast<double>(k) / static_cast<double>(n)));
  }
  [[nodiscard]] double from_centre(int64_t i) const {
    return static_cast<double>(i - std::min(n / 2 + 1, n - 1));
  }

  int64_t pixels;
  int64_t n;
  int64_t before;
};

class Solver {
 public:
  Solver(const TestImage &in, const gpuimg_denoise_options &options)
      : options_(options),
        x_(in.shape().width, options.boundary == GPUIMG_BOUNDARY_REFLECT),
        y_(in.shape().height, options.boundary == GPUIMG_BOUNDARY_REFLECT),
        power_(x_.n * y_.n) {}

  void use_kernel(const TestImage &psi) {
    power_ = power_of(field([&](int64_t x, int64_t y) {
      return x < psi.shape().width && y < psi.shape().height ? psi.get({x, y}) : 0;
    }));
  }

  void add_filter(const gpuimg_filter &filter, double rms) {
    const double angle = filter.degrees * pi / 180;
    const Field power =
        filter.kind == GPUIMG_FILTER_DIRAC
            ? Field(power_.size(), 1)
            : power_of(field([&](int64_t x, int64_t y) {
                const double u = x_.from_centre(x) * std::cos(angle) + y_.from_centre(y) * std::sin(angle);
                const double v = y_.from_centre(y) * std::cos(angle) - x_.from_centre(x) * std::sin(angle);
                return std::exp(-(std::pow(u / filter.sigma_x, 2) + std::pow(v / filter.sigma_y, 2)) / 2);
              }));
    const Field slopes =
        field([&](int64_t x, int64_t y) { return power[at(x, y)] * std::max(x_.modulus(x), y_.modulus(y)); });
    const double peak = *std::max_element(slopes.begin(), slopes.end());
    for (size_t i = 0; peak > 0 && i < power.size(); ++i) {
      power_[i] += rms * filter.level * power[i] / peak;
    }
  }

  // Reads one plane through `pixel`, and hands its noise to `set_noise`.
  void solve(const std::function<double(int64_t, int64_t)> &pixel,
             const std::function<void(int64_t, int64_t, double)> &set_noise) const {
    const Field u0 = field([&](int64_t x, int64_t y) { return pixel(x_.mirrored(x), y_.mirrored(y)); });
    const std::array<Field, 2> du0 = {difference(u0, 1, 0), difference(u0, 0, 1)};
    // A difference that is not finite is left out: its p stays 0, so any finite value may stand in for it.
    const auto known = [&](int a, size_t i) { return std::isfinite(du0[a][i]) ? du0[a][i] : 0; };
    std::array<Field, 2> t = du0;
    std::array<Field, 2> p = du0;
    std::array<Field, 2> q = du0;
    for (size_t i = 0; i < u0.size(); ++i) {
      t[0][i] = known(0, i);
      t[1][i] = known(1, i);
    }
    Field b(u0.size());
    for (int iteration = 1; iteration < options_.iterations; ++iteration) {
      for (int64_t i = 0; i < x_.n * y_.n; ++i) {
        const bool inside = x_.holds(i % x_.n) && y_.holds(i / x_.n);
        const auto counted = [&](int a) { return inside && std::isfinite(du0[a][i]) ? t[a][i] : 0; };
        for (int a = 0; a < 2; ++a) {
          p[a][i] = counted(a) / std::max(1.0, options_.beta * std::hypot(counted(0), counted(1)));
          q[a][i] = known(a, i) + 2 * p[a][i] - t[a][i];
        }
      }
      b = filtered(field([&](int64_t x, int64_t y) {
        return q[0][at(x - 1, y)] - q[0][at(x, y)] + q[1][at(x, y - 1)] - q[1][at(x, y)];
      }));
      const std::array<Field, 2> db = {difference(b, 1, 0), difference(b, 0, 1)};
      for (size_t i = 0; i < u0.size(); ++i) {
        for (int a = 0; a < 2; ++a) {
          t[a][i] += options_.relaxation * (known(a, i) - db[a][i] + p[a][i] - t[a][i]);
        }
      }
    }
    for (int64_t i = 0; i < x_.pixels * y_.pixels; ++i) {
      set_noise(i % x_.pixels, i / x_.pixels, b[at(x_.before + i % x_.pixels, y_.before + i / x_.pixels)]);
    }
  }

 private:
  [[nodiscard]] int64_t at(int64_t x, int64_t y) const {
    return (y + y_.n) % y_.n * x_.n + (x + x_.n) % x_.n;
  }

  [[nodiscard]] Field field(const std::function<double(int64_t, int64_t)> &value) const {
    Field result(x_.n * y_.n);
    for (int64_t i = 0; i < x_.n * y_.n; ++i) {
      result[i] = value(i % x_.n, i / x_.n);
    }
    return result;
  }

  [[nodiscard]] Field difference(const Field &u, int64_t dx, int64_t dy) const {
    return field([&](int64_t x, int64_t y) { return u[at(x + dx, y + dy)] - u[at(x, y)]; });
  }

  [[nodiscard]] std::vector<Complex> transform(const std::vector<Complex> &values, double sign) const {
    return transform_rows(transform_rows(values, x_.n, sign), y_.n, sign);
  }

  [[nodiscard]] Field power_of(const Field &kernel) const {
    const std::vector<Complex> spectrum = transform({kernel.begin(), kernel.end()}, -1);
    return field([&](int64_t x, int64_t y) { return std::norm(spectrum[at(x, y)]); });
  }

  [[nodiscard]] Field filtered(const Field &values) const {
    std::vector<Complex> spectrum = transform({values.begin(), values.end()}, -1);
    for (int64_t i = 0; i < x_.n * y_.n; ++i) {
      const double d2 = std::pow(x_.modulus(i % x_.n), 2) + std::pow(y_.modulus(i / x_.n), 2);
      spectrum[i] *= options_.beta * power_[i] / (1 + options_.beta * power_[i] * d2);
    }
    spectrum = transform(spectrum, 1);
    return field(
        [&](int64_t x, int64_t y) { return spectrum[at(x, y)].real() / static_cast<double>(x_.n * y_.n); });
  }

  const gpuimg_denoise_options &options_;
  Axis x_;
  Axis y_;
  Field power_;
};

Field finite_colour_samples(const TestImage &in) {
  Field samples;
  in.for_each([&](const Place &place) {
    if (std::isfinite(in.get(place)) && !(in.has_alpha && place.c + 1 == in.shape().channels)) {
      samples.push_back(in.get(place));
    }
  });
  return samples.empty() ? Field{0} : samples;
}

}  // namespace

TestImage denoise(const TestImage &in, const gpuimg_denoise_options &options, const TestImage *psi) {
  const Field samples = finite_colour_samples(in);
  const bool range_given = options.range_min != 0 || options.range_max != 0;
  const double least = range_given ? options.range_min : *std::min_element(samples.begin(), samples.end());
  const double most = range_given ? options.range_max : *std::max_element(samples.begin(), samples.end());
  const int32_t usual = psi != nullptr ? GPUIMG_SCALING_NONE : GPUIMG_SCALING_RANGE;
  const int32_t scaling = options.scaling == GPUIMG_SCALING_DEFAULT ? usual : options.scaling;
  const double offset = scaling == GPUIMG_SCALING_RANGE ? least : 0;
  const double scale = scaling == GPUIMG_SCALING_NONE || most == offset ? 1 : most - offset;
  double squares = 0;
  for (const double sample : samples) {
    squares += std::pow((sample - offset) / scale, 2);
  }
  const double rms =
      options.rms != 0 ? options.rms : std::sqrt(squares / static_cast<double>(samples.size()));

  Solver solver(in, options);
  if (psi != nullptr) {
    solver.use_kernel(*psi);
  }
  for (size_t i = 0; i < options.filter_count; ++i) {
    solver.add_filter(options.filters[i], rms);
  }
  testing::Shape shape = in.shape();
  shape.type = GPUIMG_F64;
  TestImage out(shape);
  out.fill([&](const Place &place) { return in.get(place); });
  for (int64_t z = 0; z < shape.depth; ++z) {
    for (int64_t c = 0; c < shape.channels - (in.has_alpha ? 1 : 0); ++c) {
      solver.solve(
          [&](int64_t x, int64_t y) {
            return (in.get({x, y, z, c}) - offset) / scale;
          },
          [&](int64_t x, int64_t y, double noise) {
            out.set({x, y, z, c}, in.get({x, y, z, c}) - scale * noise);
          });
    }
  }
  return out;
}

}  // namespace reference
