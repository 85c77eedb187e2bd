// Small jobs for tests that are not about pixels. Include it last, as testing.hpp.
#pragma once

#include <cmath>

#include "support/test_image.hpp"

#include "support/contexts.hpp"

namespace testing {

// Seeded noise, room for a result, and the default options with thresholds and a filter.
struct Job {
  explicit Job(const Shape &shape = {24, 16}) : input(shape), output(shape) {
    Random random(1);
    input.fill([&](const Place &) { return random.real(0, 255); });
    edges.low = 50;
    edges.high = 150;
    gpuimg_filter_init_gabor(&stripes, sizeof stripes, 5, 0.5, 100, 0);
    noise.filters = &stripes;
    noise.filter_count = 1;
    in = input.image();
    out = output.image();
  }
  Job(const Job &) = delete;
  Job &operator=(const Job &) = delete;

  gpuimg_status canny(gpuimg_context *context = nullptr) {
    return gpuimg_canny(context, &in, &out, &edges, report);
  }
  gpuimg_status denoise(gpuimg_context *context = nullptr) {
    return gpuimg_denoise(context, &in, &out, &noise, report);
  }

  TestImage input;
  TestImage output;
  gpuimg_image in{};
  gpuimg_image out{};
  gpuimg_canny_options edges = defaults(gpuimg_canny_options_init);
  gpuimg_denoise_options noise = defaults(gpuimg_denoise_options_init);
  gpuimg_filter stripes{};
  Report report;
};

inline double largest_difference(const TestImage &a, const TestImage &b) {
  double largest = 0;
  a.for_each([&](const Place &place) {
    const double difference = std::abs(a.get(place) - b.get(place));
    largest = difference <= largest || std::isnan(largest) ? largest : difference;
  });
  return largest;
}

}  // namespace testing
