// Pictures with stripes whose truth is known. Include it last, as testing.hpp.
#pragma once

#include <algorithm>
#include <array>
#include <numbers>

#include "support/calls.hpp"

namespace testing {

struct Picture {
  Picture(int64_t columns, int64_t rows, int64_t slices = 1)
      : width(columns), height(rows), depth(slices), values(columns * rows * slices) {}

  [[nodiscard]] float &at(int64_t x, int64_t y, int64_t z = 0) {
    return values[(z * height + y) * width + x];
  }
  [[nodiscard]] float at(int64_t x, int64_t y, int64_t z = 0) const {
    return values[(z * height + y) * width + x];
  }
  [[nodiscard]] gpuimg_image image() const {
    gpuimg_image view;
    gpuimg_image_init(&view, sizeof view, const_cast<float *>(values.data()), GPUIMG_F32, width, height, 1);
    view.depth = depth;
    return view;
  }
  // Places beyond an edge go on at the opposite one.
  [[nodiscard]] Picture part(const Place &first, int64_t columns, int64_t rows, int64_t slices = 1) const {
    Picture cut(columns, rows, slices);
    for (int64_t i = 0; i < std::ssize(cut.values); ++i) {
      cut.values[i] =
          at((first.x + i % columns + width) % width, (first.y + i / columns % rows + height) % height,
             (first.z + i / columns / rows + depth) % depth);
    }
    return cut;
  }

  int64_t width;
  int64_t height;
  int64_t depth;
  std::vector<float> values;
};

template <class Operation>
Picture combine(Picture a, const Picture &b, const Operation &operation) {
  std::transform(a.values.begin(), a.values.end(), b.values.begin(), a.values.begin(), operation);
  return a;
}

inline Picture operator+(const Picture &a, const Picture &b) {
  return combine(a, b, std::plus<>());
}

// For a peak of 1.
inline double psnr(const Picture &a, const Picture &b) {
  double squares = 1e-20;
  for (size_t i = 0; i < a.values.size(); ++i) {
    squares += std::pow(a.values[i] - b.values[i], 2);
  }
  return -10 * std::log10(squares / static_cast<double>(a.values.size()));
}

inline double largest_difference(const Picture &a, const Picture &b) {
  double largest = 0;
  for (size_t i = 0; i < a.values.size(); ++i) {
    const double difference = std::abs(a.values[i] - b.values[i]);
    largest = difference <= largest || std::isnan(largest) ? largest : difference;
  }
  return largest;
}

// Overlapping balls of all sizes, each shaded, with a little grain: about the statistics of a photo.
inline Picture scene(int64_t width, int64_t height, int64_t depth = 1, uint32_t seed = 1) {
  Random random(seed);
  Picture picture(width, height, depth);
  std::fill(picture.values.begin(), picture.values.end(), 0.5F);
  for (int64_t ball = 0; ball < width * height / 60; ++ball) {
    const auto radius = static_cast<int64_t>(2 / std::sqrt(random.real(0.002, 1)));
    const Place centre = {random.between(0, width), random.between(0, height), random.between(0, depth - 1)};
    const double shade = random.real(0.3, 0.7);
    const double tilt_x = random.real(-0.13, 0.13) / static_cast<double>(radius);
    const double tilt_y = random.real(-0.13, 0.13) / static_cast<double>(radius);
    for (int64_t z = 0; z < depth; ++z) {
      for (int64_t y = std::max<int64_t>(centre.y - radius, 0); y < std::min(centre.y + radius + 1, height);
           ++y) {
        for (int64_t x = std::max<int64_t>(centre.x - radius, 0); x < std::min(centre.x + radius + 1, width);
             ++x) {
          const Place d = {x - centre.x, y - centre.y, z - centre.z};
          if (d.x * d.x + d.y * d.y + d.z * d.z <= radius * radius) {
            picture.at(x, y, z) = static_cast<float>(shade + tilt_x * static_cast<double>(d.x) +
                                                     tilt_y * static_cast<double>(d.y));
          }
        }
      }
    }
  }
  for (float &value : picture.values) {
    value += static_cast<float>(random.real(-0.01, 0.01));
  }
  return picture;
}

struct Stripes {
  double width = 0.5;  // standard deviations of the Gaussian that shapes them
  double length = 40;
  double degrees = 0;
  double deviation = 0.05;
  double depth = 0;  // 0 if each slice has its own
};

// Gaussians of random heights at random places.
inline Picture stripes_for(const Picture &picture, const Stripes &shape, uint32_t seed = 2) {
  Random random(seed);
  Picture noise(picture.width, picture.height, picture.depth);
  const double cosine = std::cos(shape.degrees * std::numbers::pi / 180);
  const double sine = std::sin(shape.degrees * std::numbers::pi / 180);
  const double diagonal = std::hypot(picture.width, picture.height);
  const double spread = diagonal / 2 + 2 * shape.length;
  const double layers = shape.depth > 0 ? 2 + static_cast<double>(picture.depth) / shape.depth
                                        : static_cast<double>(picture.depth);
  const auto count = static_cast<int64_t>(layers * diagonal * spread / (shape.width * shape.length));
  const bool is_steep = std::abs(cosine) >= std::abs(sine);
  const auto reach = static_cast<int64_t>(5 * shape.width + 1);
  for (int64_t stroke = 0; stroke < count; ++stroke) {
    const double across = random.real(-diagonal / 2, diagonal / 2);
    const double along = random.real(-spread, spread);
    const double slice = random.real(-shape.depth, static_cast<double>(picture.depth) + shape.depth);
    const double amplitude = random.real(-1, 1);
    const int64_t steps = is_steep ? noise.height : noise.width;
    const int64_t centre =
        steps / 2 + std::llround(is_steep ? across * sine + along * cosine : across * cosine - along * sine);
    const auto half = static_cast<int64_t>(3.5 * shape.length);
    for (int64_t step = std::max<int64_t>(centre - half, 0); step < std::min(centre + half, steps); ++step) {
      const double major = static_cast<double>(step) - std::floor(static_cast<double>(steps) / 2);
      const double middle = is_steep ? (across - major * sine) / cosine : (across - major * cosine) / sine;
      const double v =
          ((is_steep ? major * cosine - middle * sine : middle * cosine - major * sine) - along) /
          shape.length;
      for (int64_t aside = -reach; aside <= reach; ++aside) {
        const int64_t minor = std::llround(middle) + aside;
        const int64_t x = is_steep ? minor + noise.width / 2 : step;
        const int64_t y = is_steep ? step : minor + noise.height / 2;
        if (x < 0 || x >= noise.width || y < 0 || y >= noise.height) {
          continue;
        }
        const double u = (static_cast<double>(minor) - middle) * (is_steep ? cosine : sine) / shape.width;
        const double value = amplitude * std::exp(-(u * u + v * v) / 2);
        const int64_t end = std::min<int64_t>(std::llround(slice + 3 * shape.depth), noise.depth);
        for (int64_t z = std::max<int64_t>(std::llround(slice - 3 * shape.depth), 0); z < end; ++z) {
          noise.at(x, y, z) += static_cast<float>(
              value * std::exp(-std::pow((static_cast<double>(z) - slice) / shape.depth, 2) / 2));
        }
        if (shape.depth == 0) {
          noise.at(x, y, static_cast<int64_t>(slice)) += static_cast<float>(value);
        }
      }
    }
  }
  const double factor =
      shape.deviation * std::pow(10, psnr(noise, Picture(noise.width, noise.height, noise.depth)) / 20);
  for (float &value : noise.values) {
    value *= static_cast<float>(factor);
  }
  return noise;
}

inline gpuimg_filter gabor(double level, double sigma_x, double sigma_y, double degrees = 0) {
  gpuimg_filter filter;
  gpuimg_filter_init_gabor(&filter, sizeof filter, level, sigma_x, sigma_y, degrees);
  return filter;
}

// Options, the filters that they point to, and the last report.
struct Denoiser {
  Denoiser(std::initializer_list<gpuimg_filter> given = {}) : filters(given) { options.device = "cpu"; }

  const gpuimg_denoise_options *all_options() {
    options.filters = filters.data();
    options.filter_count = filters.size();
    return &options;
  }
  gpuimg_status attempt(const Picture &in, const Picture &out, gpuimg_context *context = nullptr) {
    const gpuimg_image from = in.image();
    const gpuimg_image to = out.image();
    return gpuimg_denoise(context, &from, &to, all_options(), report);
  }
  Picture operator()(const Picture &in, gpuimg_context *context = nullptr) {
    Picture out(in.width, in.height, in.depth);
    expect_ok(attempt(in, out, context), report);
    return out;
  }
  void estimate(const Picture &in) {
    const gpuimg_image whole = in.image();
    expect_ok(gpuimg_denoise_estimate(nullptr, &whole, nullptr, all_options(), report), report);
  }
  [[nodiscard]] std::vector<gpuimg_filter> reported_filters() const {
    std::vector<gpuimg_filter> found(gpuimg_report_filter_count(report));
    for (int64_t i = 0; i < std::ssize(found); ++i) {
      assert_int_equal(gpuimg_report_filter(report, i, &found[i], sizeof found[i]), GPUIMG_OK);
    }
    return found;
  }

  gpuimg_denoise_options options = defaults(gpuimg_denoise_options_init);
  std::vector<gpuimg_filter> filters;
  Report report;
};

inline void expect_between(double value, double least, double most, const char *what) {
  if (!(value >= least && value <= most)) {
    fail_msg("%s is %g, not from %g to %g", what, value, least, most);
  }
}

constexpr double kAny = 1e9;

// Over levels and lengths, at the stripes' true width and angle.
inline double best_by_hand(const Picture &striped, const Picture &truth, const Stripes &shape) {
  double best = psnr(striped, truth);
  for (const double level : {0.3, 1.0, 3.0, 10.0, 30.0, 100.0}) {
    for (const double length : {shape.length, 2 * shape.length}) {
      best = std::max(best, psnr(Denoiser{gabor(level, shape.width, length, shape.degrees)}(striped), truth));
    }
  }
  return best;
}

}  // namespace testing
