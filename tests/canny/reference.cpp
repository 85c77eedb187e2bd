#include <algorithm>
#include <array>
#include <cmath>

#include "support/reference.hpp"

namespace reference {
namespace {

using testing::Place;
using testing::TestImage;

struct Taps {
  std::vector<int> derivative = {-1, 0, 1};
  std::vector<int> smoothing = {1, 2, 1};
  double divisor = 1;
};

Taps taps_of(const gpuimg_canny_options &options) {
  switch (options.gradients != 0 ? 3 : options.aperture) {
    case 5:
      return {{-1, -2, 0, 2, 1}, {1, 4, 6, 4, 1}};
    case 7:
      return {{-1, -4, -5, 0, 5, 4, 1}, {1, 6, 15, 20, 15, 6, 1}, 16};
    case GPUIMG_APERTURE_SCHARR:
      return {{-1, 0, 1}, {3, 10, 3}};
    default:
      return {};
  }
}

// T is int64_t or float: the arithmetic in use.
template <class T>
struct Plane {
  Plane(int64_t columns, int64_t rows, const std::function<T(int64_t, int64_t)> &value)
      : width(columns), height(rows) {
    for (int64_t i = 0; i < width * height; ++i) {
      values.push_back(value(i % width, i / width));
    }
  }

  [[nodiscard]] bool has(int64_t x, int64_t y) const { return x >= 0 && y >= 0 && x < width && y < height; }
  [[nodiscard]] T or_zero(int64_t x, int64_t y) const { return has(x, y) ? values[y * width + x] : T{}; }
  [[nodiscard]] T nearest(int64_t x, int64_t y) const {
    return or_zero(std::clamp<int64_t>(x, 0, width - 1), std::clamp<int64_t>(y, 0, height - 1));
  }

  int64_t width;
  int64_t height;
  std::vector<T> values;
};

template <class T>
struct Gradient {
  T x = 0;
  T y = 0;
  T magnitude = 0;
};

Plane<float> blur(const Plane<float> &in, double sigma, int64_t dx, int64_t dy) {
  return {in.width, in.height, [&](int64_t x, int64_t y) {
            const float own = in.or_zero(x, y);
            float sum = 0;
            double weights = 1;
            for (int64_t k = 1; k <= std::lround(4 * sigma); ++k) {
              const auto weight =
                  static_cast<float>(std::exp(-std::pow(static_cast<double>(k) / sigma, 2) / 2));
              for (const int64_t step : {-k, k}) {
                if (in.has(x + step * dx, y + step * dy)) {
                  sum += weight * (in.or_zero(x + step * dx, y + step * dy) - own);
                  weights += weight;
                }
              }
            }
            return own + static_cast<float>(1 / weights) * sum;
          }};
}

// The weights of the blur in fixed point; none if floats must serve.
std::vector<int64_t> fixed_weights(double sigma, const testing::Shape &shape) {
  const int64_t radius = std::lround(3 * sigma);
  if (shape.type != GPUIMG_U8 || radius > 7 || radius > shape.width || radius > shape.height) {
    return {};
  }
  const auto gaussian = [&](int64_t k) { return std::exp(-std::pow(static_cast<double>(k) / sigma, 2) / 2); };
  double sum = 0;
  for (int64_t k = -radius; k <= radius; ++k) {
    sum += gaussian(k);
  }
  std::vector<int64_t> weights = {65536};
  for (int64_t k = 1; k <= radius; ++k) {
    weights.push_back(std::lround(131072 * gaussian(k) / sum));
    weights[0] -= weights.back();
  }
  return weights[0] < 65536 ? weights : std::vector<int64_t>{};
}

Plane<float> blur(const Plane<float> &in, const std::vector<int64_t> &weights, int64_t dx, int64_t dy) {
  const auto mirror = [](int64_t i, int64_t size) {
    return i < 0 ? -1 - i : i >= size ? 2 * size - 1 - i : i;
  };
  return {in.width, in.height, [&](int64_t x, int64_t y) {
            const auto sample = [&](int64_t step) {
              return std::lround(
                  256 * in.or_zero(mirror(x + step * dx, in.width), mirror(y + step * dy, in.height)));
            };
            int64_t sum = 0;
            for (int64_t k = 0; k < std::ssize(weights); ++k) {
              sum += (sample(-k) + sample(k) + 1) / 2 * weights[k] / 65536;
            }
            return static_cast<float>(sum) / 256;
          }};
}

Plane<float> read_channel(const TestImage &in, int64_t z, int64_t c, double sigma) {
  Plane<float> plane(in.shape().width, in.shape().height, [&](int64_t x, int64_t y) {
    return static_cast<float>(in.get({x, y, z, c}));
  });
  if (sigma == 0) {
    return plane;
  }
  const auto both_ways = [&](const auto &kernel) { return blur(blur(plane, kernel, 0, 1), kernel, 1, 0); };
  const std::vector<int64_t> weights = fixed_weights(sigma, in.shape());
  return weights.empty() ? both_ways(sigma) : both_ways(weights);
}

template <class T>
std::array<T, 2> correlate(const Plane<T> &plane, const Taps &taps, int64_t x, int64_t y) {
  const int64_t radius = std::ssize(taps.smoothing) / 2;
  const auto smooth = [&](const auto &value) {
    T sum = 0;
    for (int64_t k = -radius; k <= radius; ++k) {
      sum += static_cast<T>(taps.smoothing[radius + k]) * value(k);
    }
    return sum;
  };
  const auto derive = [&](const auto &value) {
    T sum = 0;
    for (int64_t k = radius; k > 0; --k) {
      sum += static_cast<T>(taps.derivative[radius + k]) * (value(k) - value(-k));
    }
    return sum;
  };
  return {derive([&](int64_t i) { return smooth([&](int64_t j) { return plane.nearest(x + i, y + j); }); }),
          smooth([&](int64_t i) { return derive([&](int64_t j) { return plane.nearest(x + i, y + j); }); })};
}

template <class T>
class Frame {
 public:
  static constexpr bool kInFloats = std::is_same_v<T, float>;

  Frame(const TestImage &in, int64_t z, const gpuimg_canny_options &options, const TestImage *mask)
      : options_(options),
        taps_(taps_of(options)),
        scale_(kInFloats || options.sigma == 0      ? 1
               : std::lround(3 * options.sigma) < 4 ? 16
                                                    : 32),
        mask_(mask),
        gradients_(find_gradients(in, z)) {}

  void trace(TestImage &out, int64_t z) const {
    const double low = threshold(std::min(options_.low, options_.high));
    const double high = threshold(std::max(options_.low, options_.high));
    std::vector<std::pair<int64_t, int64_t>> reached;
    const auto reach = [&](int64_t x, int64_t y, double above) {
      if (allowed(x, y) && static_cast<double>(gradients_.or_zero(x, y).magnitude) > above && kept(x, y) &&
          out.get({x, y, z}) == 0) {
        out.set({x, y, z}, 255);
        reached.emplace_back(x, y);
      }
    };
    for (int64_t i = 0; i < std::ssize(gradients_.values); ++i) {
      reach(i % gradients_.width, i / gradients_.width, high);
    }
    while (!reached.empty()) {
      const auto [x, y] = reached.back();
      reached.pop_back();
      for (int i = 0; i < 9; ++i) {
        reach(x + i % 3 - 1, y + i / 3 - 1, low);
      }
    }
  }

 private:
  [[nodiscard]] bool allowed(int64_t x, int64_t y) const {
    return gradients_.has(x, y) && (mask_ == nullptr || mask_->get({x, y}) != 0);
  }

  [[nodiscard]] Plane<Gradient<T>> find_gradients(const TestImage &in, int64_t z) const {
    std::vector<Plane<T>> channels;
    for (int64_t c = 0; c < in.shape().channels - (in.has_alpha ? 1 : 0); ++c) {
      const Plane<float> plane = read_channel(in, z, c, options_.sigma);
      channels.emplace_back(plane.width, plane.height, [&](int64_t x, int64_t y) {
        return static_cast<T>(plane.or_zero(x, y) * static_cast<float>(scale_));
      });
    }
    return {in.shape().width, in.shape().height, [&](int64_t x, int64_t y) {
              if (options_.gradients != 0) {
                return finish({channels[0].or_zero(x, y), channels[1].or_zero(x, y)});
              }
              Gradient<T> best;
              for (const Plane<T> &channel : channels) {
                const Gradient<T> gradient = finish(correlate(channel, taps_, x, y));
                best = gradient.magnitude > best.magnitude ? gradient : best;
              }
              return best;
            }};
  }

  [[nodiscard]] Gradient<T> finish(std::array<T, 2> g) const {
    const bool usable = std::abs(g[0]) <= static_cast<T>(0x1p40) && std::abs(g[1]) <= static_cast<T>(0x1p40);
    for (T &component : g) {
      if constexpr (kInFloats) {
        component = usable && std::abs(component) >= 0x1p-30F ? component : 0;
      } else {
        component = std::max<T>(std::llrint(static_cast<double>(component) / taps_.divisor), -32767);
      }
    }
    return {g[0], g[1], options_.l2 != 0 ? g[0] * g[0] + g[1] * g[1] : std::abs(g[0]) + std::abs(g[1])};
  }

  [[nodiscard]] double threshold(double value) const {
    if (options_.quantiles != 0) {
      std::vector<T> magnitudes;
      for (int64_t i = 0; i < std::ssize(gradients_.values); ++i) {
        if (allowed(i % gradients_.width, i / gradients_.width)) {
          magnitudes.push_back(gradients_.values[i].magnitude);
        }
      }
      std::sort(magnitudes.begin(), magnitudes.end());
      return magnitudes.empty()
                 ? 0
                 : static_cast<double>(
                       magnitudes[static_cast<size_t>(value * static_cast<double>(magnitudes.size() - 1))]);
    }
    value *= kInFloats ? 1 : scale_ / taps_.divisor;
    if (options_.l2 != 0) {
      value = kInFloats ? value : std::min(value, 32767.0);
      value = value > 0 ? value * value : value;
    }
    return kInFloats ? static_cast<float>(value) : std::floor(value);
  }

  [[nodiscard]] bool kept(int64_t x, int64_t y) const {
    const Gradient<T> g = gradients_.or_zero(x, y);
    const auto at = [&](int64_t dx, int64_t dy) { return gradients_.or_zero(x + dx, y + dy).magnitude; };
    const T m = g.magnitude;
    const T run = std::abs(g.x);
    const T rise = std::abs(g.y);
    const int64_t side = (g.x < 0) == (g.y < 0) ? 1 : -1;
    if (options_.sigma > 0 && run > rise) {
      return run * (m - at(-1, 0)) > rise * (at(-1, -side) - at(-1, 0)) &&
             run * (m - at(1, 0)) >= rise * (at(1, side) - at(1, 0));
    }
    if (options_.sigma > 0) {
      return rise * (m - at(0, -1)) > run * (at(-side, -1) - at(0, -1)) &&
             rise * (m - at(0, 1)) >= run * (at(side, 1) - at(0, 1));
    }
    if (32768 * rise < 13573 * run) {
      return m > at(-1, 0) && m >= at(1, 0);
    }
    if (32768 * rise > 79109 * run) {
      return m > at(0, -1) && m >= at(0, 1);
    }
    return m > at(-side, -1) && m > at(side, 1);
  }

  const gpuimg_canny_options &options_;
  Taps taps_;
  int scale_;  // of the samples, before they are rounded down to integers
  const TestImage *mask_;
  Plane<Gradient<T>> gradients_;
};

}  // namespace

TestImage canny(const TestImage &in, const gpuimg_canny_options &options, const TestImage *mask) {
  TestImage out({in.shape().width, in.shape().height, in.shape().depth});
  out.fill([](const Place &) { return 0; });
  const bool in_integers =
      options.sigma == 0
          ? in.shape().type == (options.gradients != 0 ? GPUIMG_I16 : GPUIMG_U8)
          : !fixed_weights(options.sigma, in.shape()).empty() && options.aperture == 3 && options.l2 == 0;
  for (int64_t z = 0; z < in.shape().depth; ++z) {
    if (in_integers) {
      Frame<int64_t>(in, z, options, mask).trace(out, z);
    } else {
      Frame<float>(in, z, options, mask).trace(out, z);
    }
  }
  return out;
}

}  // namespace reference
