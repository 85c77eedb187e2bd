#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

#include "support/reference.hpp"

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
  Axis(int64_t image_pixels, bool reflect, double spacing)
      : pixels(image_pixels), n(reflect ? image_pixels + 64 : image_pixels), h(spacing) {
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
    return 2 * std::abs(std::sin(pi * static_cast<double>(k) / static_cast<double>(n))) / h;
  }
  [[nodiscard]] double from_centre(int64_t i) const {
    return static_cast<double>(i - std::min(n / 2 + 1, n - 1));
  }

  int64_t pixels;
  int64_t n;
  double h;
  int64_t before;
};

using Index = std::array<int64_t, 3>;
using Vector = std::array<double, 3>;

// The inverse of a turn from one axis towards another.
void turn_back(Vector &v, int from, int towards, double degrees) {
  const Complex turned = Complex(v[from], v[towards]) * std::polar(1.0, -degrees * pi / 180);
  v[from] = turned.real();
  v[towards] = turned.imag();
}

double gabor(const gpuimg_filter &filter, Vector v) {
  if (filter.kind == GPUIMG_FILTER_GABOR3) {
    turn_back(v, 1, 2, filter.x_degrees);
    turn_back(v, 2, 0, filter.y_degrees);
  }
  turn_back(v, 0, 1, filter.degrees);
  const double flat =
      std::exp(-(std::pow(v[0] / filter.sigma_x, 2) + std::pow(v[1] / filter.sigma_y, 2)) / 2);
  if (filter.kind == GPUIMG_FILTER_GABOR3) {
    return flat * std::exp(-std::pow(v[2] / filter.sigma_z, 2) / 2);
  }
  return v[2] == 0
             ? flat * std::cos(v[0] * filter.frequency / filter.sigma_x + filter.phase_degrees * pi / 180)
             : 0;
}

std::array<Axis, 3> axes_of(const testing::Shape &shape, const gpuimg_denoise_options &options, bool volume) {
  const bool reflect = options.boundary == GPUIMG_BOUNDARY_REFLECT;
  const double least = std::min({options.spacing_x, options.spacing_y, options.spacing_z});
  const auto h = [&](double spacing) { return volume && least > 0 ? spacing / least : 1; };
  return {{{shape.width, reflect, h(options.spacing_x)},
           {shape.height, reflect, h(options.spacing_y)},
           {volume ? shape.depth : 1, volume && reflect, h(options.spacing_z)}}};
}

class Solver {
 public:
  Solver(const TestImage &in, const gpuimg_denoise_options &options, bool volume)
      : options_(options),
        axes_(axes_of(in.shape(), options, volume)),
        count_(volume ? 3 : 2),
        points_(axes_[0].n * axes_[1].n * axes_[2].n),
        power_(points_) {}

  void use_kernel(const TestImage &psi) {
    const testing::Shape &shape = psi.shape();
    power_ = power_of(field([&](const Index &at) {
      return at[0] < shape.width && at[1] < shape.height && at[2] < shape.depth
                 ? psi.get({at[0], at[1], at[2]})
                 : 0;
    }));
  }

  void add_filter(const gpuimg_filter &filter, double rms) {
    const Field power =
        filter.kind == GPUIMG_FILTER_DIRAC ? Field(points_, 1) : power_of(field([&](const Index &at) {
          return gabor(filter, {axes_[0].from_centre(at[0]), axes_[1].from_centre(at[1]),
                                axes_[2].from_centre(at[2])});
        }));
    const Field slopes = field([&](const Index &at) {
      return power[place(at)] *
             std::max({axes_[0].modulus(at[0]), axes_[1].modulus(at[1]), axes_[2].modulus(at[2])});
    });
    const double peak = *std::max_element(slopes.begin(), slopes.end());
    for (size_t i = 0; peak > 0 && i < power.size(); ++i) {
      power_[i] += rms * filter.level * power[i] / peak;
    }
  }

  // Reads one plane or volume through `pixel`, and hands its noise to `set_noise`.
  void solve(const std::function<double(const Index &)> &pixel,
             const std::function<void(const Index &, double)> &set_noise) const {
    const Fields du0 = gradient(field([&](const Index &at) {
      return pixel({axes_[0].mirrored(at[0]), axes_[1].mirrored(at[1]), axes_[2].mirrored(at[2])});
    }));
    const Field inside = field([&](const Index &at) {
      return axes_[0].holds(at[0]) && axes_[1].holds(at[1]) && axes_[2].holds(at[2]) ? 1 : 0;
    });
    // A difference that is not finite is left out: its p stays 0, so any finite value may stand in for it.
    const auto known = [&](int a, int64_t i) { return std::isfinite(du0[a][i]) ? du0[a][i] : 0; };
    Fields t = du0;
    Fields p = du0;
    Fields q = du0;
    for_components([&](int a, int64_t i) { t[a][i] = known(a, i); });
    Field b(points_);
    Field tested = b;
    for (int step = 1; step < options_.iterations; ++step) {
      for_components([&](int a, int64_t i) {
        const auto counted = [&](int c) {
          return c < count_ && std::isfinite(du0[c][i]) ? inside[i] * t[c][i] : 0;
        };
        p[a][i] = counted(a) / std::max(1.0, options_.beta * std::hypot(counted(0), counted(1), counted(2)));
        q[a][i] = known(a, i) + 2 * p[a][i] - t[a][i];
      });
      b = filtered(transposed_gradient(q));
      const Fields db = gradient(b);
      for_components([&](int a, int64_t i) {
        t[a][i] += options_.relaxation * (known(a, i) - db[a][i] + p[a][i] - t[a][i]);
      });
      if (step % 2 == 0 && distance(b, tested, inside) < 2 * options_.tolerance) {
        break;
      }
      if (step % 2 == 0) {
        tested = b;
      }
    }
    for (int64_t i = 0; i < points_; ++i) {
      if (const Index at = index(i); inside[i] > 0) {
        set_noise({at[0] - axes_[0].before, at[1] - axes_[1].before, at[2] - axes_[2].before}, b[i]);
      }
    }
  }

 private:
  using Fields = std::vector<Field>;  // one for each axis

  [[nodiscard]] Index index(int64_t i) const {
    return {i % axes_[0].n, i / axes_[0].n % axes_[1].n, i / axes_[0].n / axes_[1].n};
  }

  [[nodiscard]] int64_t place(Index at, int axis = 0, int64_t step = 0) const {
    at[axis] = (at[axis] + step + axes_[axis].n) % axes_[axis].n;
    return (at[2] * axes_[1].n + at[1]) * axes_[0].n + at[0];
  }

  [[nodiscard]] Field field(const std::function<double(const Index &)> &value) const {
    Field result(points_);
    for (int64_t i = 0; i < points_; ++i) {
      result[i] = value(index(i));
    }
    return result;
  }

  void for_components(const std::function<void(int, int64_t)> &visit) const {
    for (int a = 0; a < count_; ++a) {
      for (int64_t i = 0; i < points_; ++i) {
        visit(a, i);
      }
    }
  }

  [[nodiscard]] Fields gradient(const Field &u) const {
    Fields result(count_, u);
    for_components([&](int a, int64_t i) { result[a][i] = (u[place(index(i), a, 1)] - u[i]) / axes_[a].h; });
    return result;
  }

  [[nodiscard]] Field transposed_gradient(const Fields &q) const {
    Field result(points_);
    for_components(
        [&](int a, int64_t i) { result[i] += (q[a][place(index(i), a, -1)] - q[a][i]) / axes_[a].h; });
    return result;
  }

  // The root of the mean square over the image's pixels.
  static double distance(const Field &a, const Field &b, const Field &inside) {
    double squares = 0;
    for (size_t i = 0; i < a.size(); ++i) {
      squares += inside[i] * std::pow(a[i] - b[i], 2);
    }
    return std::sqrt(squares / std::accumulate(inside.begin(), inside.end(), 0.0));
  }

  [[nodiscard]] std::vector<Complex> transform(std::vector<Complex> values, double sign) const {
    for (int a = 0; a < count_; ++a) {
      values = transform_rows(values, axes_[a].n, sign);
    }
    return values;
  }

  [[nodiscard]] Field power_of(const Field &kernel) const {
    const std::vector<Complex> spectrum = transform({kernel.begin(), kernel.end()}, -1);
    return field([&](const Index &at) { return std::norm(spectrum[place(at)]); });
  }

  [[nodiscard]] Field filtered(const Field &values) const {
    std::vector<Complex> spectrum = transform({values.begin(), values.end()}, -1);
    for (int64_t i = 0; i < points_; ++i) {
      double d2 = 0;
      for (int a = 0; a < count_; ++a) {
        d2 += std::pow(axes_[a].modulus(index(i)[a]), 2);
      }
      spectrum[i] *= options_.beta * power_[i] / (1 + options_.beta * power_[i] * d2);
    }
    spectrum = transform(spectrum, 1);
    return field([&](const Index &at) { return spectrum[place(at)].real() / static_cast<double>(points_); });
  }

  const gpuimg_denoise_options &options_;
  std::array<Axis, 3> axes_;
  int count_;
  int64_t points_;
  Field power_;
};

bool is_volume(const TestImage &in, const gpuimg_denoise_options &options, const TestImage *psi) {
  const bool has_gabor3 =
      std::any_of(options.filters, options.filters + options.filter_count,
                  [](const gpuimg_filter &filter) { return filter.kind == GPUIMG_FILTER_GABOR3; });
  return in.shape().depth > 1 && (options.volume != 0 || options.spacing_x != 0 || has_gabor3 ||
                                  (psi != nullptr && psi->shape().depth > 1));
}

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
  const bool log = options.noise_kind == GPUIMG_NOISE_MULTIPLICATIVE;
  const double shift = std::max(-least, 0.0);
  const double darkest =
      std::max(least + shift, testing::is_float(in.shape().type) ? (most + shift) / 4096 : 1);
  const auto curve = [&](double sample) {
    return log && std::isfinite(sample) ? std::log(std::max(sample + shift, darkest)) : sample;
  };
  const double offset = scaling == GPUIMG_SCALING_RANGE ? curve(least) : 0;
  const double scale =
      scaling == GPUIMG_SCALING_NONE || curve(most) == offset ? 1 : std::abs(curve(most) - offset);
  const auto scaled = [&](double sample) {
    return log && sample + shift <= 0 ? std::nan("") : (curve(sample) - offset) / scale;
  };
  double squares = 0;
  double count = 0;
  for (const double sample : samples) {
    if (const double value = scaled(sample); !std::isnan(value)) {
      squares += value * value;
      ++count;
    }
  }
  const double rms = options.rms != 0 ? options.rms : std::sqrt(squares / std::max(count, 1.0));

  const bool volume = is_volume(in, options, psi);
  Solver solver(in, options, volume);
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
  for (int64_t z = 0; z < (volume ? 1 : shape.depth); ++z) {
    for (int64_t c = 0; c < shape.channels - (in.has_alpha ? 1 : 0); ++c) {
      const auto place = [&](const Index &at) { return Place{at[0], at[1], z + at[2], c}; };
      solver.solve([&](const Index &at) { return scaled(in.get(place(at))); },
                   [&](const Index &at, double noise) {
                     const double sample = in.get(place(at));
                     out.set(place(at), log ? (sample + shift) * std::exp(-scale * noise) - shift
                                            : sample - scale * noise);
                   });
    }
  }
  return out;
}

}  // namespace reference
