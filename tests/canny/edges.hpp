// Pictures and checks for the cases about Canny.
#pragma once

#include <cmath>

#include "support/reference.hpp"

#include "devices/harness/target.hpp"

namespace harness {

using testing::Place;
using testing::Random;
using testing::Shape;
using testing::TestImage;

inline gpuimg_canny_options thresholds(double low, double high) {
  gpuimg_canny_options options;
  gpuimg_canny_options_init(&options, sizeof options);
  options.has_thresholds = 1;
  options.low = low;
  options.high = high;
  return options;
}

inline int64_t count_differences(const TestImage &a, const TestImage &b) {
  int64_t count = 0;
  a.for_each([&](const Place &place) { count += a.get(place) != b.get(place) ? 1 : 0; });
  return count;
}

inline int64_t count_edges(const TestImage &edges) {
  int64_t count = 0;
  edges.for_each([&](const Place &place) { count += edges.get(place) != 0 ? 1 : 0; });
  return count;
}

// Returns the number of edge pixels, by which a case shows that it is the one it means to be.
inline int64_t expect_reference(const Target &target, TestImage &in, TestImage &out,
                                const gpuimg_canny_options &options, TestImage *mask = nullptr) {
  const TestImage expected = reference::canny(in, options, mask);
  target.canny(in, out, options, mask);
  if (const int64_t wrong = count_differences(expected, out); wrong != 0) {
    const Shape &shape = in.shape();
    fail_msg(
        "%d pixels differ in %d x %d x %d with %d channels, type %d, aperture %d, l2 %d, sigma %g, quantiles "
        "%d",
        static_cast<int>(wrong), static_cast<int>(shape.width), static_cast<int>(shape.height),
        static_cast<int>(shape.depth), static_cast<int>(shape.channels), shape.type, options.aperture,
        options.l2, options.sigma, options.quantiles);
  }
  return count_edges(out);
}

inline int64_t expect_reference(const Target &target, TestImage &in, const gpuimg_canny_options &options) {
  TestImage out({in.shape().width, in.shape().height, in.shape().depth});
  return expect_reference(target, in, out, options);
}

// Waves under noise; or only black and white, which gives the largest gradients; or few levels, for ties.
inline void paint(TestImage &image, Random &random) {
  const int64_t style = random.between(0, 3);
  const double noise = random.pick({1.0, 6.0, 40.0});
  const double frequency = random.real(0.02, 0.4);
  image.fill([&](const Place &place) {
    const auto x = static_cast<double>(place.x + 7 * place.c) * frequency;
    const auto y = static_cast<double>(place.y + 5 * place.z) * frequency;
    const double waves =
        128 + 90 * std::sin(x + 2 * std::cos(y / 2)) * std::cos(y) + random.real(-noise, noise);
    return style == 0 ? 255 * std::floor(waves / 128) : style == 1 ? 16 * std::floor(waves / 16) : waves;
  });
}

inline TestImage noise_image(int64_t width, int64_t height, uint32_t seed) {
  Random random(seed);
  TestImage image({width, height});
  image.fill([&](const Place &) { return random.real(0, 255); });
  return image;
}

}  // namespace harness
